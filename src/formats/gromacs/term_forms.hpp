// The bonded terms that topologies may use, and how their lines are laid out.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "core/math.hpp"

namespace tessera {

// Each has its own table of types.
enum class TermKind {
  kBond,
  kQuarticBond,
  kMorseBond,
  kCubicBond,
  kFeneBond,
  kConnection,  // makes exclusions, and has no energy
  kSpring,      // harmonic, and makes no exclusions
  kDistanceRestraint,
  kPair,
  kPairWithCharges,
  kAngle,
  kCosineAngle,
  kBondCross,
  kBondAngleCross,
  kUreyBradley,
  kQuarticAngle,
  kRestrictedAngle,
  kProper,
  kHarmonicImproper,
  kRyckaertBellemans,
  kPeriodicImproper,
  kFourier,
  kRestrictedDihedral,
  kBendingTorsion,
  kRestrainedPair,
  kVectorRestraint,
  kTiltRestraint,
  kTorsionRestraint,
  kCmap,
  kConstraint,
  kConstraintWithoutExclusions,
};

inline constexpr std::size_t kMaxTermParameters = 6;

struct TermForm {
  std::string_view directive;
  std::string_view types_directive;  // empty if the parameters must be on the line
  int function;
  TermKind kind;
  std::size_t atoms;
  std::size_t parameters;  // of state A

  [[nodiscard]] constexpr bool is_under(std::string_view name) const {
    return name == directive || (name == types_directive && !name.empty());
  }
};

inline constexpr auto kTermForms = std::to_array<TermForm>({
    {"bonds", "bondtypes", 1, TermKind::kBond, 2, 2},
    {"bonds", "bondtypes", 2, TermKind::kQuarticBond, 2, 2},
    {"bonds", "bondtypes", 3, TermKind::kMorseBond, 2, 3},
    {"bonds", "bondtypes", 4, TermKind::kCubicBond, 2, 3},
    {"bonds", "bondtypes", 5, TermKind::kConnection, 2, 0},
    {"bonds", "bondtypes", 6, TermKind::kSpring, 2, 2},
    {"bonds", "bondtypes", 7, TermKind::kFeneBond, 2, 2},
    {"bonds", "bondtypes", 10, TermKind::kDistanceRestraint, 2, 4},
    {"pairs", "pairtypes", 1, TermKind::kPair, 2, 2},
    {"pairs", "", 2, TermKind::kPairWithCharges, 2, 5},
    {"angles", "angletypes", 1, TermKind::kAngle, 3, 2},
    {"angles", "angletypes", 2, TermKind::kCosineAngle, 3, 2},
    {"angles", "angletypes", 3, TermKind::kBondCross, 3, 3},
    {"angles", "angletypes", 4, TermKind::kBondAngleCross, 3, 4},
    {"angles", "angletypes", 5, TermKind::kUreyBradley, 3, 4},
    {"angles", "angletypes", 6, TermKind::kQuarticAngle, 3, 6},
    {"angles", "angletypes", 10, TermKind::kRestrictedAngle, 3, 2},
    {"dihedrals", "dihedraltypes", 1, TermKind::kProper, 4, 3},
    {"dihedrals", "dihedraltypes", 2, TermKind::kHarmonicImproper, 4, 2},
    {"dihedrals", "dihedraltypes", 3, TermKind::kRyckaertBellemans, 4, 6},
    {"dihedrals", "dihedraltypes", 4, TermKind::kPeriodicImproper, 4, 3},
    {"dihedrals", "dihedraltypes", 5, TermKind::kFourier, 4, 4},
    {"dihedrals", "dihedraltypes", 9, TermKind::kProper, 4, 3},
    {"dihedrals", "dihedraltypes", 10, TermKind::kRestrictedDihedral, 4, 2},
    {"dihedrals", "dihedraltypes", 11, TermKind::kBendingTorsion, 4, 6},
    {"distancerestraints", "", 1, TermKind::kRestrainedPair, 2, 6},
    {"anglerestraints", "", 1, TermKind::kVectorRestraint, 4, 3},
    {"anglerestraintsz", "", 1, TermKind::kTiltRestraint, 2, 3},
    {"dihedralrestraints", "", 1, TermKind::kTorsionRestraint, 4, 3},
    {"cmap", "cmaptypes", 1, TermKind::kCmap, 5, 1},  // the parameter is the grid's number
    {"constraints", "constrainttypes", 1, TermKind::kConstraint, 2, 1},
    {"constraints", "constrainttypes", 2, TermKind::kConstraintWithoutExclusions, 2, 1},
});

// The first form under a directive or its directive of types, or null. They all have the same number of atoms.
constexpr const TermForm* find_term_form(std::string_view directive) {
  for (const TermForm& form : kTermForms) {
    if (form.is_under(directive)) return &form;
  }
  return nullptr;
}

constexpr const TermForm* find_term_form(std::string_view directive, int function) {
  for (const TermForm& form : kTermForms) {
    if (form.is_under(directive) && form.function == function) return &form;
  }
  return nullptr;
}

// The first parameter of these three families is the length or the angle at rest.
constexpr bool is_bond(TermKind kind) {
  return kind == TermKind::kBond || kind == TermKind::kQuarticBond || kind == TermKind::kMorseBond ||
         kind == TermKind::kCubicBond;
}

constexpr bool is_constraint(TermKind kind) {
  return kind == TermKind::kConstraint || kind == TermKind::kConstraintWithoutExclusions;
}

constexpr bool is_angle(TermKind kind) {
  return kind == TermKind::kAngle || kind == TermKind::kCosineAngle || kind == TermKind::kUreyBradley ||
         kind == TermKind::kQuarticAngle || kind == TermKind::kRestrictedAngle;
}

constexpr bool makes_exclusions(TermKind kind) {
  return is_bond(kind) || kind == TermKind::kFeneBond || kind == TermKind::kConnection || kind == TermKind::kConstraint;
}

constexpr double radians(double degrees) { return degrees * kPi / 180; }

}  // namespace tessera
