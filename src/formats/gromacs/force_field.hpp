// The part of a topology before its molecules: defaults, atom types and parameters by type.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gromacs/cmap_types.hpp"
#include "formats/gromacs/section.hpp"
#include "formats/gromacs/type_table.hpp"
#include "formats/messages.hpp"
#include "model/system.hpp"

namespace tessera {

// C6 and C12 under combination rule 1, else sigma and epsilon.
struct LennardJonesColumns {
  double v;
  double w;

  bool operator==(const LennardJonesColumns&) const = default;
};

struct AtomType {
  std::string_view name;
  std::string_view bonded_name;
  char particle;  // in lower case: 'a' for an atom, 'v' or 'd' for a virtual site
  double mass;
  double charge;
  LennardJonesColumns lj;

  bool operator==(const AtomType&) const = default;
};

using AtomTypes = std::span<const AtomType* const>;

// The names by which such a term's parameters are looked up.
std::vector<std::string_view> names_for(TermKind kind, AtomTypes types);

bool is_force_field_directive(std::string_view directive);

// Refers to its sections, which must outlive it.
class ForceField {
 public:
  ForceField(Sections sections, Messages& messages);

  // The one that a column names.
  [[nodiscard]] const AtomType& atom_type(const Fields& fields, std::size_t column) const;
  // Empty if there are none.
  [[nodiscard]] std::span<const TermParameters> find_parameters(TermKind kind, AtomTypes types) const;
  [[nodiscard]] TypeTable::Match match_dihedral(TermKind kind, AtomTypes types) const;
  [[nodiscard]] const CmapTypes& cmap_types() const { return cmap_types_; }

  [[nodiscard]] LennardJones lennard_jones(const TermParameters& parameters) const;
  [[nodiscard]] LennardJones lennard_jones(const AtomType& a, const AtomType& b) const;
  // For a 1-4 pair without parameters; empty unless the defaults ask for it.
  [[nodiscard]] std::optional<LennardJones> generated_pair(const AtomType& a, const AtomType& b) const;
  [[nodiscard]] double pair_charge_scale() const { return pair_charge_scale_; }

 private:
  enum class CombinationRule { kGeometricCoefficients = 1, kArithmeticSigma = 2, kGeometricSigma = 3 };

  void read_defaults(const Fields& fields);
  void read_atom_type(const Fields& fields, Messages& messages);
  void read_lj_override(const Fields& fields, Messages& messages);
  void read_term_type(std::string_view directive, const Fields& fields, Messages& messages);
  void check_names(TermKind kind, TypeNames names, const Fields& fields, Messages& messages) const;
  [[nodiscard]] LennardJonesColumns combine(LennardJonesColumns a, LennardJonesColumns b) const;
  [[nodiscard]] LennardJones coefficients(LennardJonesColumns columns) const;

  const TopologyLine* defaults_line_ = nullptr;
  CombinationRule rule_ = CombinationRule::kGeometricCoefficients;
  bool generates_pairs_ = false;
  double pair_lj_scale_ = 1;
  double pair_charge_scale_ = 1;
  std::map<std::string_view, AtomType> atom_types_;
  std::set<std::string_view> bonded_names_;
  TypeTable lj_overrides_;
  std::map<TermKind, TypeTable> term_types_;
  CmapTypes cmap_types_;
};

}  // namespace tessera
