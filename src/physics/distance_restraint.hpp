#pragma once

#include "physics/profiles.hpp"

namespace tessera {

// A well in the distance (sum r^-6)^(-1/6) of one or more pairs, as NMR measures it.
template <class Real>
struct DistanceRestraint {
  Well<Real> well;
  int first_pair;
  int end_pair;
  bool shares_force_equally;

  struct Outcome {
    Real energy;
    Real violation;
  };

  // vector_of(pair) leads from a pair's first atom to its second, and pull(pair, that vector, force) gets the force on
  // the second.
  template <class VectorOf, class Pull>
  HOST_DEVICE Outcome evaluate(VectorOf vector_of, Pull pull) const {
    const auto cube = [](Real x) { return x * square(x); };
    Real sum = 0;
    for (int pair = first_pair; pair < end_pair; ++pair) sum += 1 / cube(norm2(vector_of(pair)));
    const Real distance = inverse_sqrt(std::cbrt(sum));
    const Real excess = distance - std::fmin(std::fmax(distance, well.low), well.high);
    if (excess == 0) return {};

    const Sample<Real> sample = well(distance);
    // As in GROMACS, the limit on the force holds for each share, and not for their sum.
    const Real share =
        well.high_stiffness * std::fmin(excess / static_cast<Real>(end_pair - first_pair), well.outer_high - well.high);
    for (int pair = first_pair; pair < end_pair; ++pair) {
      const Vec3<Real> d = vector_of(pair);
      const Real inverse_r = inverse_sqrt(norm2(d));
      const Real ratio = distance * inverse_r;
      const Real slope = shares_force_equally ? share : sample.slope * ratio * square(cube(ratio));
      pull(pair, d, -slope * inverse_r * d);
    }
    return {sample.energy, std::abs(excess)};
  }
};

}  // namespace tessera
