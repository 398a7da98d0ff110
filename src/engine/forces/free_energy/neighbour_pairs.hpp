// The non-bonded pairs that have a perturbed atom. The main pair kernels skip them.
#pragma once

#include "engine/forces/free_energy/pair_sums.hpp"
#include "model/clusters.hpp"

namespace tessera {

// It has all that it needs but the positions, since the kernel is bound by its chain of loads.
template <class Real>
struct alignas(16) NeighbourPair {
  int slot;         // of a perturbed atom
  SlotImage other;  // in a spare place, that atom itself
  PairEnds<Real> ends;
};

// The loop body for one of them.
template <class P>
struct NeighbourForces {
  using Real = typename P::Real;

  int count;
  const NeighbourPair<Real>* pairs;
  const Particle<P>* particles;
  SoftPair<Real> potential;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int i) const {
    const NeighbourPair<Real> pair = pairs[i];
    if (pair.other.bits == SlotImage::of(pair.slot, {}).bits) return;
    const Position<P> other = particles[pair.other.slot()].position + whole_boxes<P>(pair.other.boxes());
    const Vec3<Real> apart = step.lattice->vector(other - particles[pair.slot].position);
    if (!potential.reaches(norm2(apart))) return;
    const Vec3<Real> force = add_pair(step, potential, pair.ends, true, {}, apart, i);
    step.forces.add(pair.other.slot(), force);
    step.add_shared_force(pair.slot, -force);
  }
};

}  // namespace tessera
