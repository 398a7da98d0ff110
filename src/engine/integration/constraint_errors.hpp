#pragma once

#include "engine/integration/moving_atoms.hpp"

namespace tessera {

// The loop body that sums how far one fragment is from its constraints. As in GROMACS, rigid water is left out.
template <class P, class List>
struct ConstraintErrors {
  List fragments;
  const Particle<P>* particles;
  const Lattice<P>* lattice;
  ScalarSums sums;

  HOST_DEVICE void operator()(int i) const {
    fragments.visit(i, [&](const auto& fragment, const auto& slots) { add(fragment, slots, i); });
  }

  template <class Real, std::size_t N>
  HOST_DEVICE void add(const RigidWater<Real>& /*water*/, const std::array<int, N>& /*slots*/, int /*item*/) const {}

  template <class Real, std::size_t N>
  HOST_DEVICE void add(const ShakeFragment<Real>& fragment, const std::array<int, N>& slots, int work_item) const {
    // Only a step that blows up gets there, and this sum must not hide the cause.
    constexpr Real kLargest = 1e8;
    Real squares = 0;
    UNROLL for (int j = 1; j < ShakeFragment<Real>::kAtoms; ++j) {
      UNROLL for (int i = 0; i < j; ++i) {
        const Real length2 = fragment.squared_lengths[ShakeFragment<Real>::pair(i, j)];
        if (length2 == 0) continue;
        const Real distance2 =
            norm2(lattice->nearest_vector(particles[slots[i]].position, particles[slots[j]].position));
        squares += square((distance2 - length2) / (length2 * static_cast<Real>(2 * quantity::kConstraintErrorUnit)));
      }
    }
    sums.add(quantity::kConstraintError, std::fmin(squares, kLargest), work_item);
  }
};

}  // namespace tessera
