// What the loop bodies that move atoms share. Each handles one fragment, all in registers.
#pragma once

#include "core/faults.hpp"
#include "core/lattice.hpp"
#include "physics/rigid_water.hpp"
#include "physics/shake_fragment.hpp"

namespace tessera {

template <class Real>
using FragmentKinds = KindList<ShakeFragment<Real>, RigidWater<Real>>;

// The atoms of one fragment.
template <class P, std::size_t N>
struct FragmentState {
  using Real = typename P::Real;

  std::array<Particle<P>, N> particles;
  Vectors<Real, N> x;  // relative to the first
  Vectors<Real, N> v;
};

template <class Fragment>
HOST_DEVICE auto total_mass(const Fragment& fragment) {
  auto mass = fragment.masses[0];
  UNROLL for (int i = 1; i < Fragment::kAtoms; ++i) mass += i < fragment.size() ? fragment.masses[i] : 0;
  return mass;
}

template <class Fragment, class Real, std::size_t N>
HOST_DEVICE Vec3<Real> mass_weighted_mean(const Fragment& fragment, const Vectors<Real, N>& values) {
  Vec3<Real> sum;
  UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
    if (i < fragment.size()) sum = mad(fragment.masses[i], values[i], sum);
  }
  return 1 / total_mass(fragment) * sum;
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
  [[nodiscard]] HOST_DEVICE FragmentState<P, N> load(const std::array<int, N>& slots) const {
    FragmentState<P, N> state;
    UNROLL for (int i = 0; i < static_cast<int>(N); ++i) {
      state.particles[i] = particles[slots[i]];
      state.v[i] = velocities[slots[i]];
      if (i > 0) state.x[i] = lattice->nearest_vector(state.particles[0].position, state.particles[i].position);
    }
    return state;
  }

  template <class Fragment, std::size_t N>
  [[nodiscard]] HOST_DEVICE Vectors<Real, N> constrain(const Fragment& fragment, const Vectors<Real, N>& x,
                                                       const Vectors<Real, N>& moves) const {
    const Vectors<Real, N> corrections = fragment.corrections(x, moves);
    if (!std::isfinite(norm2(corrections[0]))) faults.raise(Fault::kConstraintFailed);
    return corrections;
  }

  // Stores a fragment's new velocities, and its positions after these moves.
  template <std::size_t N>
  HOST_DEVICE void store(const std::array<int, N>& slots, int count, const FragmentState<P, N>& before,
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
