#pragma once

#include <algorithm>
#include <tuple>

#include "physics/internal_coordinates.hpp"

namespace tessera {

// Up to four cosine terms on the same atoms, which share the work of finding the angle.
template <class Real>
struct PeriodicTorsion {
  static constexpr int kAtoms = 4;
  static constexpr auto kList = &BondedInteractions::torsions;
  static constexpr int kMaxModes = 4;

  // even cos(multiplicity phi) + odd sin(multiplicity phi)
  struct Mode {
    Real even;
    Real odd;
    int multiplicity;
  };

  std::array<Mode, kMaxModes> modes;  // by rising multiplicity
  int mode_count;
  EnergyTerm counts_as;
  Real constant;

  static auto collect(const MoleculeType& type, const TermContext& /*context*/) {
    auto cosines = type.torsions;
    std::erase_if(cosines, [](const auto& cosine) { return cosine.parameters.amplitude == 0; });
    std::stable_sort(cosines.begin(), cosines.end(), [](const auto& a, const auto& b) {
      return std::tie(a.atoms, a.parameters.counts_as, a.parameters.multiplicity) <
             std::tie(b.atoms, b.parameters.counts_as, b.parameters.multiplicity);
    });

    std::vector<Interaction<kAtoms, PeriodicTorsion>> torsions;
    for (const auto& [atoms, cosine] : cosines) {
      if (torsions.empty() || torsions.back().atoms != atoms || torsions.back().parameters.mode_count == kMaxModes ||
          torsions.back().parameters.counts_as != cosine.counts_as) {
        torsions.push_back({atoms, {}});
      }
      PeriodicTorsion& torsion = torsions.back().parameters;
      torsion.modes[torsion.mode_count++] = {static_cast<Real>(cosine.amplitude * std::cos(cosine.phase)),
                                             static_cast<Real>(cosine.amplitude * std::sin(cosine.phase)),
                                             cosine.multiplicity};
      torsion.counts_as = cosine.counts_as;
      torsion.constant += static_cast<Real>(cosine.amplitude);
    }
    return torsions;
  }

  template <class AddEnergy>
  HOST_DEVICE Vectors<Real, kAtoms> evaluate(const Vectors<Real, kAtoms>& x, AddEnergy add_energy) const {
    const DihedralAngle<Real> phi(x);
    Real energy = constant;
    Real slope = 0;
    // cos(n phi) and sin(n phi) come from repeated rotation, with no trigonometric call.
    Real cosine = 1;
    Real sine = 0;
    for (int m = 0, n = 0; m < mode_count; ++m) {
      const Mode mode = modes[m];
      for (; n < mode.multiplicity; ++n) {
        const Real rotated = mad(cosine, phi.cosine(), -sine * phi.sine());
        sine = mad(sine, phi.cosine(), cosine * phi.sine());
        cosine = rotated;
      }
      energy += mad(mode.even, cosine, mode.odd * sine);
      slope = mad(static_cast<Real>(n), mad(mode.odd, cosine, -mode.even * sine), slope);
    }
    add_energy(counts_as, energy);
    return phi.forces(slope);
  }
};

}  // namespace tessera
