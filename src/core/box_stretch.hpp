#pragma once

#include <cmath>
#include <optional>

#include "core/stretch.hpp"

namespace tessera {

// What turns one box into the other, if anything does. Trajectories round a box to single precision, so a difference
// of that size is let pass.
inline std::optional<Stretch> stretch_between(const Box& from, const Box& to, bool may_shear, double rounding = 4e-7) {
  if (from == to) return Stretch{};
  Stretch stretch;
  for (int axis = 0; axis < 3; ++axis) stretch.factors[axis] = to.vectors[axis][axis] / from.vectors[axis][axis];
  if (may_shear) {
    const auto image = [&](Vec3d axis) { return to.to_cartesian(from.to_fractional(axis)); };
    stretch = Stretch::onto(image({1, 0, 0}), image({0, 1, 0}), image({0, 0, 1}));
  }
  const Box stretched = stretch.of(from);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d wanted = to.vectors[axis];
    if (!(stretch.factors[axis] > 0 && norm(stretched.vectors[axis] - wanted) <= rounding * norm(wanted)))
      return std::nullopt;
  }
  return stretch;
}

}  // namespace tessera
