// couple-moltype: the end states of a whole molecule, from the parameter file.
#pragma once

#include <array>
#include <span>
#include <string>

#include "formats/gromacs/terms.hpp"

namespace tessera {

struct MoleculeCoupling {
  struct End {
    bool has_lj;
    bool has_charges;
  };

  std::string molecule;  // "system" stands for all
  std::array<End, 2> ends;
  bool scales_own_pairs;

  [[nodiscard]] bool applies_to(const std::string& name) const;
};

// For each end state, the type of each atom.
using EndTypes = std::array<std::vector<const AtomType*>, 2>;

// Gives the atoms their end states. The molecule must have its exclusions. If it keeps its own pairs, this takes
// those of `terms`.
void couple_molecule(const MoleculeCoupling& coupling, const ForceField& force_field, std::vector<TermLine>& terms,
                     EndTypes& types, MoleculeType& molecule);

}  // namespace tessera
