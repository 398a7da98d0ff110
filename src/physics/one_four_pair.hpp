#pragma once

#include "physics/term.hpp"

namespace tessera {

// Plain Lennard-Jones and Coulomb between two listed atoms, with no cut-off.
template <class Real>
struct OneFourPair {
  static constexpr int kAtoms = 2;
  static constexpr auto kList = &BondedInteractions::pairs;

  Real c6;
  Real c12;
  Real coulomb;

  static auto collect(const MoleculeType& type, const TermContext& context) {
    return convert_interactions(type.pairs, [&](const auto& pair) {
      const auto& [lj, charge_scale, given] = pair.parameters;
      const double charges = given.value_or(type.atoms[pair.atoms[0]].charge * type.atoms[pair.atoms[1]].charge);
      return OneFourPair{static_cast<Real>(lj.c6), static_cast<Real>(lj.c12),
                         static_cast<Real>(context.nonbonded.coulomb_constant * charge_scale * charges)};
    });
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    const Real inverse_r = inverse_sqrt(norm2(x[1]));
    const Real inverse_r2 = square(inverse_r);
    const Real inverse_r6 = inverse_r2 * square(inverse_r2);
    const Real repulsion = c12 * square(inverse_r6);
    const Real dispersion = c6 * inverse_r6;
    add_energy(EnergyTerm::kLj14, repulsion - dispersion);
    add_energy(EnergyTerm::kCoulomb14, coulomb * inverse_r);
    const Vec3<Real> push = ((12 * repulsion - 6 * dispersion + coulomb * inverse_r) * inverse_r2) * x[1];
    return {-push, push};
  }
};

}  // namespace tessera
