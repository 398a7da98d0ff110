#pragma once

#include "decomposition/slot_index.hpp"
#include "engine/forces/free_energy/lambda_step.hpp"

namespace tessera {

// A kernel's view of the atoms of a ListedSystem. Every rank has their positions, and keeps the forces on its own.
template <class P>
struct ListedAtoms {
  using Real = typename P::Real;

  const Particle<P>* particles;
  const int* slots;
  bool by_slot;       // a single rank needs no copy of the positions
  Real surely_least;  // a vector with a smaller square has no shorter image

  [[nodiscard]] HOST_DEVICE Position<P> position(int place) const {
    return particles[by_slot ? slots[place] : place].position;
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> vector(const Lattice<P>& lattice, int from, int to) const {
    const Vec3<Real> nearest = lattice.nearest_vector(position(from), position(to));
    return norm2(nearest) < surely_least ? nearest : lattice.shortest_vector(position(from), position(to));
  }

  [[nodiscard]] HOST_DEVICE bool is_home(int place) const { return slots[place] != SlotIndex::kAbsent; }

  HOST_DEVICE void add_force(const LambdaStep<P>& step, int place, Vec3<Real> force) const {
    if (is_home(place)) step.add_shared_force(slots[place], force);
  }
};

}  // namespace tessera
