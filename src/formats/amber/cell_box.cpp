#include "formats/amber/cell_box.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/amber/units.hpp"

namespace tessera::amber {

Box box_of(Vec3d lengths, Vec3d degrees, const Location& where) {
  constexpr double kRightAngle = 90;
  constexpr double kMinLength = 1e-3;
  constexpr double kMinSquaredHeight = 1e-6;
  if (lengths == Vec3d{}) return {};
  // The sine of the complement is exactly 0 for a right angle.
  const auto cosine = [](double angle) { return std::sin((kRightAngle - angle) * kDegree); };
  const Vec3d b{cosine(degrees.z), std::sin(degrees.z * kDegree), 0};
  Vec3d c{cosine(degrees.y), b.y > 0 ? (cosine(degrees.x) - cosine(degrees.y) * b.x) / b.y : 1, 0};
  const double squared_height = 1 - norm2(c);
  if (std::min({lengths.x, lengths.y, lengths.z}) < kMinLength || std::min({degrees.x, degrees.y, degrees.z}) <= 0 ||
      std::max({degrees.x, degrees.y, degrees.z}) >= 2 * kRightAngle ||
      b.y * b.y * squared_height < kMinSquaredHeight) {
    throw InputError(where, fmt::format("lengths {} {} {} and angles {} {} {} make no box; correct them", lengths.x,
                                        lengths.y, lengths.z, degrees.x, degrees.y, degrees.z));
  }
  c.z = std::sqrt(squared_height);
  const Vec3d edges = kAngstrom * lengths;
  return {{Vec3d{edges.x, 0, 0}, edges.y * b, edges.z * c}};
}

}  // namespace tessera::amber
