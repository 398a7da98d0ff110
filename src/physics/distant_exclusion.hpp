#pragma once

#include "physics/term.hpp"

namespace tessera {

// The mesh also acts between excluded atoms. The pair kernels undo that within the cut-off, and this term beyond it.
template <class Real>
struct DistantExclusion {
  static constexpr int kAtoms = 2;
  static constexpr auto kList = &BondedInteractions::distant_exclusions;

  Real coulomb;
  Real cutoff2;

  static auto collect(const MoleculeType& type, const TermContext& context) {
    return convert_interactions(type.distant_exclusions, [&](const auto& pair) {
      return DistantExclusion{static_cast<Real>(context.nonbonded.coulomb_constant * pair.parameters),
                              static_cast<Real>(square(context.nonbonded.cutoff))};
    });
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    if (norm2(x[1]) < cutoff2) return {};
    const Real inverse_r = inverse_sqrt(norm2(x[1]));
    add_energy(EnergyTerm::kCoulomb, -coulomb * inverse_r);
    const Vec3<Real> pull = (coulomb * inverse_r * square(inverse_r)) * x[1];
    return {pull, -pull};
  }
};

}  // namespace tessera
