// The non-bonded pairs that have a perturbed atom. The main pair kernels skip them.
#pragma once

#include "core/atomics.hpp"
#include "engine/forces/free_energy/pair_sums.hpp"
#include "model/clusters.hpp"

namespace tessera {

// It has all that it needs but the positions, since the kernel is bound by its chain of loads.
template <class Real>
struct alignas(16) NeighbourPair {
  int slot;         // of a perturbed atom
  SlotImage other;  // in a spare place, that atom itself
  PairEnds<Real> ends;

  template <class P>
  [[nodiscard]] HOST_DEVICE Vec3<Real> apart(const Particle<P>* particles, const Lattice<P>& lattice) const {
    return lattice.vector(particles[other.slot()].position + whole_boxes<P>(other.boxes()) - particles[slot].position);
  }
};

// What pruning leaves of a search's pairs. Each chunk of those keeps its place, so a warp mostly has one perturbed
// atom. The order within a chunk depends on timing, but the integers that its pairs add do not.
template <class Real>
struct NearPairs {
  static constexpr int kChunk = 512;
  // Fewer than half remain, and a block with nothing to do costs nearly as much as any other.
  static constexpr int kItemsPerChunk = 128;

  NeighbourPair<Real>* pairs;
  int* counts;  // by chunk

  // Calls visit(pair) for an item's share.
  template <class Visit>
  HOST_DEVICE void share(int item, Visit visit) const {
    const int chunk = item / kItemsPerChunk;
    const int count = counts[chunk];
    KEEP_ROLLED for (int i = item % kItemsPerChunk; i < count; i += kItemsPerChunk) visit(pairs[chunk * kChunk + i]);
  }
};

struct ClearChunks {
  int count;
  int* counts;

  HOST_DEVICE void operator()(int chunk) const { counts[chunk] = 0; }
};

template <class P>
struct PruneNeighbours {
  using Real = typename P::Real;

  int count;
  const NeighbourPair<Real>* found;
  const Particle<P>* particles;
  const Lattice<P>* lattice;
  Real radius2;
  NearPairs<Real> near;

  HOST_DEVICE void operator()(int i) const {
    const NeighbourPair<Real> pair = found[i];
    if (pair.other.bits == SlotImage::of(pair.slot, {}).bits || norm2(pair.apart(particles, *lattice)) >= radius2)
      return;
    const int chunk = i / NearPairs<Real>::kChunk;
    near.pairs[chunk * NearPairs<Real>::kChunk + claim_place(near.counts[chunk])] = pair;
  }
};

// The loop body for a share of those.
template <class P>
struct NeighbourForces {
  using Real = typename P::Real;

  int count;
  NearPairs<Real> near;
  const Particle<P>* particles;
  SoftPair<Real> potential;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int i) const {
    near.share(i, [&](const NeighbourPair<Real> pair) {
      const Vec3<Real> apart = pair.apart(particles, *step.lattice);
      if (!potential.reaches(norm2(apart))) return;
      const Vec3<Real> force = add_pair(step, potential, pair.ends, true, {}, apart, i);
      step.forces.add(pair.other.slot(), force);
      step.add_shared_force(pair.slot, -force);
    });
  }
};

}  // namespace tessera
