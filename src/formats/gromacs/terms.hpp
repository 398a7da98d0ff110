// Bonded terms, from their lines to the model.
#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "formats/gromacs/force_field.hpp"
#include "formats/gromacs/leap_order.hpp"
#include "model/system.hpp"

namespace tessera {

// In the file's units, with its parameters found. Those of a pair are C6 and C12.
struct TermLine {
  TermKind kind;
  std::vector<int> atoms;
  TermParameters parameters;
  const TopologyLine* line;
};

struct TypedAtom {
  const AtomType* type;
  std::string_view residue;
};

// The atoms that lines can name: those of a molecule, or of the whole system.
struct TermAtomSource {
  int count;
  std::function<TypedAtom(int)> atom;
};

struct TopologyContext {
  const ForceField* force_field;
  const LeapOrder* leap_order;
  Messages* messages;
};

// The first `count` columns, which must name different atoms.
std::vector<int> read_atoms(const Fields& fields, std::size_t count, int available);

// A line of a section that has term forms. A dihedral type may give it several terms.
std::vector<TermLine> read_terms(const Section& section, const Fields& fields, const TermAtomSource& source,
                                 const TopologyContext& context);

// Constraints and connections have no energy, and add nothing. CMAP grids keep the force field's numbers.
void add_term(const TermLine& term, double pair_charge_scale, BondedInteractions& terms);

}  // namespace tessera
