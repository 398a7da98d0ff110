// Where a patch's constraints are kept while it is solved.
#pragma once

#include "core/teams.hpp"
#include "physics/network_shake.hpp"

namespace tessera {

// In memory, for any number of them.
template <class Real>
struct StoredRods {
  Rod<Real>* rods;
  Real* impulses;
  const int* colour_starts;

  HOST_DEVICE void hold(int i, const Rod<Real>& rod, int /*colour*/) const {
    rods[i] = rod;
    impulses[i] = 0;
  }

  // Calls body(rod, its impulse so far) for those of one colour.
  template <class Body>
  HOST_DEVICE void visit(const Team& team, int colour, Body body) const {
    team.share(colour_starts[colour], colour_starts[colour + 1], [&](int i) { body(Rod<Real>(rods[i]), impulses[i]); });
  }

  [[nodiscard]] HOST_DEVICE Real impulse(int i) const { return impulses[i]; }
};

// In registers, for a team that has a thread for each. The step waits for the solver's chain of loads, and this takes
// two of three out of it.
template <class Real>
struct OwnRod {
  Rod<Real> own{};
  Real own_impulse = 0;
  int own_colour = -1;

  HOST_DEVICE void hold(int /*i*/, const Rod<Real>& rod, int colour) {
    own = rod;
    own_colour = colour;
  }

  template <class Body>
  HOST_DEVICE void visit(const Team& /*team*/, int colour, Body body) {
    if (colour == own_colour) body(own, own_impulse);
    Team::meet();
  }

  [[nodiscard]] HOST_DEVICE Real impulse(int /*i*/) const { return own_impulse; }
};

}  // namespace tessera
