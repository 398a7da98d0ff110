#pragma once

#include "physics/internal_coordinates.hpp"

namespace tessera {

// Couples the stretches of an angle's two bonds to each other, or their sum to the stretch of the opposite side.
template <class Real, EnergyTerm kOwnEnergy, auto kOwnList>
struct CrossTerm {
  static constexpr int kAtoms = 3;
  static constexpr auto kList = kOwnList;
  static constexpr EnergyTerm kEnergy = kOwnEnergy;

  Vec3<Real> rests;
  Real stiffness;

  static auto collect(const MoleculeType& type, const TermContext& /*context*/) {
    return convert_interactions(type.*kList, [](const auto& term) {
      const CrossCoupling& cross = term.parameters;
      return CrossTerm{Vec3d{cross.first, cross.second, cross.opposite}.as<Real>(), static_cast<Real>(cross.stiffness)};
    });
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    const Distance<Real> first({{{}, x[1]}});
    const Distance<Real> second({{{}, x[2] - x[1]}});
    const Distance<Real> opposite({{{}, x[2]}});
    const Vec3<Real> s = Vec3<Real>{first.value_near(0), second.value_near(0), opposite.value_near(0)} - rests;
    const Vec3<Real> slopes =
        stiffness * (kEnergy == EnergyTerm::kBondCross ? Vec3<Real>{s.y, s.x, 0} : Vec3<Real>{s.z, s.z, s.x + s.y});
    add_energy(kEnergy, dot(slopes, s) / 2);
    const auto a = first.forces(slopes.x);
    const auto b = second.forces(slopes.y);
    const auto c = opposite.forces(slopes.z);
    return {a[0] + c[0], a[1] + b[0], b[1] + c[1]};
  }
};

}  // namespace tessera
