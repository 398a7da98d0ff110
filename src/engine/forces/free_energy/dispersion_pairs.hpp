// What the pairs of perturbed atoms give back of LJ-PME's mesh. It has no soft core, so it is linear in lambda.
#pragma once

#include "engine/forces/free_energy/listed_pairs.hpp"
#include "engine/forces/free_energy/neighbour_pairs.hpp"
#include "physics/distant_dispersion.hpp"

namespace tessera {

template <class P>
struct DispersionPairs {
  using Real = typename P::Real;

  const double* mesh_c6;  // by pair of types
  int types;
  PairPotential<Real> potential;
  Real beta2;
  LambdaStep<P> step;

  // Returns the force on the second atom, to which `apart` points.
  [[nodiscard]] HOST_DEVICE Vec3<Real> add(const AtomEnds& first, const AtomEnds& second, bool is_excluded,
                                           Vec3<Real> apart, int item) const {
    Real energy = 0;
    Vec3<Real> force;
    if (const Real r2 = norm2(apart); r2 < potential.cutoff2) {
      const PowerTerm<Real> near = potential.template extra<PairExtra::kMeshDispersion>(r2, is_excluded ? 0 : 1);
      energy = near.energy;
      force = near.force * apart;
    } else if (is_excluded) {
      const DistantDispersion<Real> far{1, beta2, potential.cutoff2};
      force = far.evaluate({Vec3<Real>{}, apart}, [&](EnergyTerm /*term*/, Real value) { energy = value; })[1];
    } else {
      return {};
    }
    const double start = mesh_c6[first.lj_types[0] * types + second.lj_types[0]];
    const auto change = static_cast<Real>(mesh_c6[first.lj_types[1] * types + second.lj_types[1]] - start);
    const Real c6 = mad(step.lambda(Lambda::kVdw), change, static_cast<Real>(start));
    step.add_energy(EnergyTerm::kLj, c6 * energy, apart, c6 * force, item);
    if (step.reported) step.reported.add_linear(Lambda::kVdw, change * energy, item);
    return c6 * force;
  }
};

// The loop body for one listed pair.
template <class P>
struct ExcludedDispersionForces {
  using Real = typename P::Real;

  int count;
  const ListedPair<Real>* pairs;
  const AtomEnds* ends;  // by place
  ListedAtoms<P> atoms;
  DispersionPairs<P> dispersion;

  HOST_DEVICE void operator()(int i) const {
    if (!pairs[i].is_excluded) return;
    const int first = pairs[i].places[0];
    const int second = pairs[i].places[1];
    const LambdaStep<P>& step = dispersion.step;
    const Vec3<Real> force =
        dispersion.add(ends[first], ends[second], true, atoms.vector(*step.lattice, first, second), i);
    atoms.add_force(step, first, -force);
    atoms.add_force(step, second, force);
  }
};

// The loop body for a share of the neighbours.
template <class P>
struct NeighbourDispersionForces {
  using Real = typename P::Real;

  int count;
  NearPairs<Real> near;
  const AtomEnds* ends;  // by prototype
  Clusters<P> clusters;
  DispersionPairs<P> dispersion;

  HOST_DEVICE void operator()(int i) const {
    near.share(i, [&](const NeighbourPair<Real> pair) {
      const Vec3<Real> force =
          dispersion.add(ends[clusters.prototypes[pair.slot]], ends[clusters.prototypes[pair.other.slot()]], false,
                         pair.apart(clusters.particles, *clusters.lattice), i);
      dispersion.step.forces.add(pair.other.slot(), force);
      dispersion.step.add_shared_force(pair.slot, -force);
    });
  }
};

}  // namespace tessera
