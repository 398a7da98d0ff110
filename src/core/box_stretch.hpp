#pragma once

#include <cmath>
#include <optional>

#include "core/box.hpp"

namespace tessera {

// The factors for Box::stretched that turn one box into the other, if there are any. Trajectories round a box to single
// precision, so that much shear is let pass.
inline std::optional<Vec3d> stretch_between(const Box& from, const Box& to, double rounding = 4e-7) {
  if (from == to) return Vec3d{1, 1, 1};
  Vec3d factors;
  for (int axis = 0; axis < 3; ++axis) factors[axis] = to.vectors[axis][axis] / from.vectors[axis][axis];
  const Box stretched = from.stretched(factors);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d wanted = to.vectors[axis];
    if (!(factors[axis] > 0 && norm(stretched.vectors[axis] - wanted) <= rounding * norm(wanted))) return std::nullopt;
  }
  return factors;
}

}  // namespace tessera
