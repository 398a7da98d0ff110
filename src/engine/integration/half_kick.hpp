#pragma once

#include "core/fixed_point.hpp"
#include "engine/integration/moving_atoms.hpp"

namespace tessera {

// The loop body that turns leap-frog's velocities into velocity Verlet's, half a step later, or back. It reads and
// clears the forces.
template <class P, class List>
struct HalfKick {
  using Real = typename P::Real;

  List fragments;
  MovingAtoms<P> atoms;
  ForceSums<P> forces;
  bool forwards;

  HOST_DEVICE void operator()(int i) const {
    fragments.visit(i, [&](const auto& fragment, const auto& slots) { apply(fragment, slots); });
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void apply(const Fragment& fragment, const std::array<int, N>& slots) const {
    FragmentState<P, N> state = atoms.load(slots);
    const Vectors<Real, N> f = forces.take(slots, fragment.size());
    const Real time = (forwards ? atoms.time_step : -atoms.time_step) / 2;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) state.v[i] =
        mad(time * fragment.inverse_masses[i], f[i], state.v[i]);

    // Leap-frog's velocities lie along the chord from the last place. Verlet's lie along the tangent, which is midway
    // between two short chords; a second pass removes what the first leaves in third order.
    const Real span = forwards ? atoms.time_step / 4 : atoms.time_step;
    for (int pass = 0; pass < (forwards ? 2 : 1); ++pass) {
      const Vectors<Real, N> behind = onto_chord(fragment, state, -span);
      const Vectors<Real, N> ahead = forwards ? onto_chord(fragment, state, span) : behind;
      UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) state.v[i] = mad(Real{0.5}, behind[i] + ahead[i], state.v[i]);
    }
    atoms.store(slots, fragment.size(), state, state.v, Vectors<Real, N>{});
  }

  // What to add to the velocities for them to lead to a place on the constraints in this time.
  template <class Fragment, std::size_t N>
  [[nodiscard]] HOST_DEVICE Vectors<Real, N> onto_chord(const Fragment& fragment, const FragmentState<P, N>& state,
                                                        Real time) const {
    Vectors<Real, N> moves;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) moves[i] = time * state.v[i];
    Vectors<Real, N> changes = atoms.constrain(fragment, state.x, moves);
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) changes[i] = 1 / time * changes[i];
    return changes;
  }
};

}  // namespace tessera
