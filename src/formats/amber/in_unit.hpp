#pragma once

#include <vector>

#include "core/vec3.hpp"

namespace tessera::amber {

// The components one after another, as AMBER's files have them.
template <class Real>
std::vector<Real> in_unit(const std::vector<Vec3d>& vectors, double unit) {
  std::vector<Real> values;
  values.reserve(3 * vectors.size());
  for (const Vec3d vector : vectors) {
    for (int axis = 0; axis < 3; ++axis) values.push_back(static_cast<Real>(vector[axis] / unit));
  }
  return values;
}

}  // namespace tessera::amber
