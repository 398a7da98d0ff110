#pragma once

#include "physics/internal_coordinates.hpp"

namespace tessera {

// What DistantExclusion is to Coulomb, for LJ-PME.
template <class Real>
struct DistantDispersion {
  static constexpr int kAtoms = 2;
  static constexpr auto kList = &BondedInteractions::distant_dispersions;

  Real c6;
  Real beta2;
  Real cutoff2;

  static auto collect(const MoleculeType& type, const TermContext& context) {
    return convert_interactions(type.distant_dispersions, [&](const auto& pair) {
      return DistantDispersion{static_cast<Real>(pair.parameters),
                               static_cast<Real>(square(context.nonbonded.long_dispersion.value().beta)),
                               static_cast<Real>(square(context.nonbonded.cutoff))};
    });
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    const Real r2 = norm2(x[1]);
    if (r2 < cutoff2) return {};
    const Real u = beta2 * r2;
    const Real energy = c6 * (1 - std::exp(-u) * (1 + u + u * u / 2)) / (r2 * square(r2));
    add_energy(EnergyTerm::kLj, energy);
    const Vec3<Real> push = ((6 * energy - c6 * beta2 * square(beta2) * std::exp(-u)) / r2) * x[1];
    return {-push, push};
  }
};

}  // namespace tessera
