// What the loop bodies that move atoms share. Each handles one constraint group, all in registers.
#pragma once

#include "core/faults.hpp"
#include "core/lattice.hpp"
#include "physics/constrained_cluster.hpp"
#include "physics/rigid_water.hpp"

namespace tessera {

template <class Real>
using ConstraintGroups = KindList<ConstrainedCluster<Real>, RigidWater<Real>>;

// The atoms of one group.
template <class P, std::size_t N>
struct GroupState {
  using Real = typename P::Real;

  std::array<Particle<P>, N> particles;
  Vectors<Real, N> x;  // relative to the first
  Vectors<Real, N> v;
};

template <class Group>
HOST_DEVICE auto total_mass(const Group& group) {
  auto mass = group.masses[0];
  UNROLL for (int i = 1; i < Group::kAtoms; ++i) mass += i < group.size() ? group.masses[i] : 0;
  return mass;
}

template <class Group, class Real, std::size_t N>
HOST_DEVICE Vec3<Real> mass_weighted_mean(const Group& group, const Vectors<Real, N>& values) {
  Vec3<Real> sum;
  UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
    if (i < group.size()) sum = mad(group.masses[i], values[i], sum);
  }
  return 1 / total_mass(group) * sum;
}

template <class P>
struct MovingAtoms {
  using Real = typename P::Real;

  Particle<P>* particles;
  PaddedVec3<Real>* velocities;
  const int* atoms;
  const Lattice<P>* lattice;
  Real time_step;
  Real inverse_time_step;
  Faults faults;

  template <std::size_t N>
  [[nodiscard]] HOST_DEVICE GroupState<P, N> load(const std::array<int, N>& slots) const {
    GroupState<P, N> state;
    UNROLL for (int i = 0; i < static_cast<int>(N); ++i) {
      state.particles[i] = particles[slots[i]];
      state.v[i] = velocities[slots[i]];
      if (i > 0) state.x[i] = lattice->nearest_vector(state.particles[0].position, state.particles[i].position);
    }
    return state;
  }

  template <class Group, std::size_t N>
  [[nodiscard]] HOST_DEVICE Vectors<Real, N> constrain(const Group& group, const Vectors<Real, N>& x,
                                                       const Vectors<Real, N>& moves) const {
    const Vectors<Real, N> corrections = group.corrections(x, moves);
    if (!std::isfinite(norm2(corrections[0]))) faults.raise(Fault::kConstraintFailed);
    return corrections;
  }

  // Stores a group's new velocities, and its positions after these moves.
  template <std::size_t N>
  HOST_DEVICE void store(const std::array<int, N>& slots, int count, const GroupState<P, N>& before,
                         const Vectors<Real, N>& v, const Vectors<Real, N>& moves) const {
    // Many times any thermal step, and well within what a difference of positions can hold.
    constexpr Real kLongestMove = 0.3;
    const Lattice<P> local_lattice = *lattice;
    UNROLL for (int i = 0; i < static_cast<int>(N); ++i) {
      if (i >= count) continue;
      const bool sane = norm2(moves[i]) < square(kLongestMove);
      if (!sane) faults.raise(Fault::kAtomTooFast);
      const Particle<P> particle = before.particles[i];
      particles[slots[i]] = {particle.position + local_lattice.difference(sane ? moves[i] : Vec3<Real>{}),
                             particle.charge};
      velocities[slots[i]] = {v[i]};
    }
  }
};

}  // namespace tessera
