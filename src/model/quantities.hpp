// The quantities that are summed over the system, and their places in ScalarSums.
#pragma once

#include "core/fixed_point.hpp"
#include "model/energy_terms.hpp"

namespace tessera {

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
inline constexpr int kReciprocal = kEnergyPartCount;   // the part of Coulomb that Ewald's splitting puts on the mesh
inline constexpr int kLjReciprocal = kReciprocal + 1;  // the same of Lennard-Jones
inline constexpr int kVirial = kLjReciprocal + 1;      // six of them
inline constexpr int kTorque = kVirial + 6;            // three: sum r x F, of the forces that turn the system
// Six, as for the virial. Less twice the virial, it is the pressure of whole fragments times the volume.
inline constexpr int kFragmentPressureVolume = kTorque + 3;
inline constexpr int kCouplingWork = kFragmentPressureVolume + 6;  // since the start of the run
inline constexpr int kWithEnergies = kCouplingWork + 1;            // those above are summed whenever the energies are

// These are summed for output alone.
inline constexpr int kConstraintError = kWithEnergies;  // the squares of the relative errors, in kConstraintErrorUnit
inline constexpr int kConstraintVirial = kConstraintError + 1;  // six, of a minimiser. Dynamics adds it to the virial
inline constexpr int kMassSlope = kConstraintVirial + 6;        // dH/dlambda of changing masses
inline constexpr int kConstraintSlope = kMassSlope + 1;         // and of changing lengths
inline constexpr int kKinetic = kConstraintSlope + 1;           // six
inline constexpr int kGroupKinetic = kKinetic + 6;              // by temperature group, if the tensor will not do

inline constexpr double kConstraintErrorUnit = 1e-6;

}  // namespace quantity

template <class Real>
HOST_DEVICE void add_vector(const ScalarSums& sums, int first, Vec3<Real> v, int work_item) {
  sums.add(first, std::array{v.x, v.y, v.z}, work_item);
}

template <class Real>
HOST_DEVICE void add_tensor(const ScalarSums& sums, int first, const Virial<Real>& tensor, int work_item) {
  const auto [a, b] = tensor;
  sums.add(first, std::array{a.x, a.y, a.z, b.x, b.y, b.z}, work_item);
}

template <class Real>
HOST_DEVICE void add_virial(const ScalarSums& sums, const Virial<Real>& virial, int work_item) {
  add_tensor(sums, quantity::kVirial, virial, work_item);
}

// For forces whose virial is not symmetric, beside add_virial.
template <class Real>
HOST_DEVICE void add_torque(const ScalarSums& sums, Vec3<Real> torque, int work_item) {
  add_vector(sums, quantity::kTorque, torque, work_item);
}

}  // namespace tessera
