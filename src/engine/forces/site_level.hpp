#pragma once

#include <algorithm>

#include "core/lattice.hpp"
#include "physics/virtual_site.hpp"

namespace tessera {

inline int site_levels(const TermContext& context) {
  int levels = 0;
  for (const MoleculeType& type : context.system.molecule_types) {
    for (const auto& piece : SiteConstruction<double>::collect(type, context))
      levels = std::max(levels, piece.parameters.level + 1);
  }
  return levels;
}

// The loop bodies for one level of sites.
template <class P, class List>
struct SiteLevel {
  using Real = typename P::Real;
  using Construction = SiteConstruction<Real>;
  using Slots = std::array<int, Construction::kAtoms>;

  List sites;
  Particle<P>* particles;
  const Lattice<P>* lattice;
  int level;

  HOST_DEVICE void build(int i) const {
    sites.visit(i, [&](const Construction& site, const Slots& slots) {
      if (site.level != level) return;
      Position<P>& position = particles[slots[0]].position;
      const Position<P> base = particles[slots[site.continues != 0 ? 0 : 1]].position;
      // The site stays in the image that the pair list knows it by.
      position += nearest_image<P>(base + lattice->difference(site.position(arms(slots))) - position);
    });
  }

  HOST_DEVICE void spread(int i, const ForceSums<P>& forces, const ScalarSums& sums) const {
    sites.visit(i, [&](const Construction& site, const Slots& slots) {
      if (site.level != level) return;
      const Vec3<Real> force = site.continues != 0 ? forces.read(slots[0]) : forces.take(slots[0]);
      const auto x = arms(slots);
      const auto f = site.spread(x, force);
      // The force was counted at the site; it now acts at the parents.
      Virial<Real> virial;
      virial.add(site.position(x), -force);
      UNROLL for (int arm = 0; arm < 3; ++arm) {
        if (arm < site.arms) forces.add(slots[2 + arm], f[arm]);
        virial.add(x[arm], f[arm]);
      }
      forces.add(slots[1], (site.continues != 0 ? Vec3<Real>{} : force) - (f[0] + f[1] + f[2]));
      if (sums) add_virial(sums, virial, i);
    });
  }

  [[nodiscard]] HOST_DEVICE typename Construction::Arms arms(const Slots& slots) const {
    typename Construction::Arms x;
    UNROLL for (int arm = 0; arm < 3; ++arm) x[arm] =
        lattice->nearest_vector(particles[slots[1]].position, particles[slots[2 + arm]].position);
    return x;
  }
};

}  // namespace tessera
