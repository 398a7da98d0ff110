#pragma once

#include <array>
#include <string_view>

namespace tessera {

enum class EnergyTerm {
  // The columns of the energy table.
  kBond,
  kAngle,
  kDihedral,
  kCmap,
  kLj14,
  kCoulomb14,
  kLj,
  kCoulomb,
  kDispersionCorrection,
  kRestraint,
  kExternal,

  // Parts of those that are summed apart. A column's own sum has the rest, such as the harmonic position restraints.
  kQuarticBond,
  kSpring,  // a harmonic bond that makes no exclusions
  kMorseBond,
  kCubicBond,
  kFeneBond,
  kCosineAngle,
  kUreyBradley,  // with its angle
  kRestrictedAngle,
  kBondCross,
  kBondAngleCross,
  kQuarticAngle,
  kRyckaertBellemans,
  kRestrictedDihedral,
  kBendingTorsion,
  kFourierDihedral,
  kHarmonicImproper,
  kPeriodicImproper,
  kFlatBottomedRestraint,
  kPull,
  kDistanceRestraint,
  kNmrRestraint,
  kAngleRestraint,
  kTiltRestraint,
  kTorsionRestraint,
};

inline constexpr int kEnergyTermCount = static_cast<int>(EnergyTerm::kExternal) + 1;
inline constexpr int kEnergyPartCount = static_cast<int>(EnergyTerm::kTorsionRestraint) + 1;
inline constexpr std::array<std::string_view, kEnergyTermCount> kEnergyTermNames = {
    "bond",      "angle",   "dihedral", "cmap", "lj14", "coulomb14", "lj", "coulomb", "dispersion_correction",
    "restraint", "external"};

constexpr EnergyTerm column_of(EnergyTerm part) {
  if (part >= EnergyTerm::kFlatBottomedRestraint) return EnergyTerm::kRestraint;
  if (part >= EnergyTerm::kRyckaertBellemans) return EnergyTerm::kDihedral;
  if (part >= EnergyTerm::kCosineAngle) return EnergyTerm::kAngle;
  return part >= EnergyTerm::kQuarticBond ? EnergyTerm::kBond : part;
}

}  // namespace tessera
