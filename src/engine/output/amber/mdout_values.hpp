// A step's energies as AMBER divides them, in its units.
#pragma once

#include <array>

#include "engine/output/energy_table.hpp"

namespace tessera::mdout {

// Checkpoints hold their sums in this order.
enum Field {
  kTemperature,
  kPressure,
  kTotal,
  kKinetic,
  kPotential,
  kBond,
  kAngle,
  kDihedral,
  kLj14,
  kCoulomb14,
  kLj,
  kCoulomb,
  kRestraint,
  kUnrestrained,
  kVirial,
  kVolume,
  kDensity,
  kSurfaceTension,
  kCmap,
  kExternal,
  kFieldCount,
};

using Values = std::array<double, kFieldCount>;

// The diagonal of the tensor. It needs a box.
Vec3d pressures_of(const Observables& observables);
// What the row does not define is 0.
Values values_of(const EnergyRow& row, const RunParameters& run);

}  // namespace tessera::mdout
