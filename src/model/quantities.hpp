// The quantities that are summed over the system, and their places in ScalarSums.
#pragma once

#include <array>
#include <string_view>

#include "core/fixed_point.hpp"

namespace tessera {

enum class EnergyTerm {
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
};

inline constexpr int kEnergyTermCount = 11;
inline constexpr std::array<std::string_view, kEnergyTermCount> kEnergyTermNames = {
    "bond",      "angle",   "dihedral", "cmap", "lj14", "coulomb14", "lj", "coulomb", "dispersion_correction",
    "restraint", "external"};

// -1/2 sum r (x) F, which is symmetric.
template <class Real>
struct Virial {
  Vec3<Real> diagonal;
  Vec3<Real> off_diagonal;  // yz, zx, xy

  HOST_DEVICE void add(Vec3<Real> r, Vec3<Real> force) {
    const Vec3<Real> f = Real{-0.5} * force;
    diagonal = {mad(r.x, f.x, diagonal.x), mad(r.y, f.y, diagonal.y), mad(r.z, f.z, diagonal.z)};
    off_diagonal = {mad(r.y, f.z, off_diagonal.x), mad(r.z, f.x, off_diagonal.y), mad(r.x, f.y, off_diagonal.z)};
  }

  [[nodiscard]] Real operator()(int row, int column) const {
    return row == column ? diagonal[row] : off_diagonal[3 - row - column];
  }
  [[nodiscard]] Real trace() const { return diagonal.x + diagonal.y + diagonal.z; }
};

namespace quantity {

HOST_DEVICE constexpr int energy(EnergyTerm term) { return static_cast<int>(term); }
inline constexpr int kVirial = kEnergyTermCount;  // six of them
inline constexpr int kKinetic = kVirial + 6;      // along each axis
inline constexpr int kFragmentPressureVolume =
    kKinetic + 3;  // less twice the virial, the pressure of whole fragments times the volume
inline constexpr int kCouplingWork = kFragmentPressureVolume + 3;  // since the start of the run
inline constexpr int kReported = kCouplingWork + 1;  // those above reach the host; those of the coupling follow

}  // namespace quantity

template <class Real>
HOST_DEVICE void add_virial(const ScalarSums& sums, const Virial<Real>& virial, int work_item) {
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    sums.add(quantity::kVirial + axis, virial.diagonal[axis], work_item);
    sums.add(quantity::kVirial + 3 + axis, virial.off_diagonal[axis], work_item);
  }
}

}  // namespace tessera
