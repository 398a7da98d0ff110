// A pull coordinate's value and gradient, from its vectors.
#pragma once

#include "model/pull.hpp"
#include "physics/internal_coordinates.hpp"

namespace tessera {

using PullVectors = std::array<Vec3d, 3>;

struct PullValue {
  double value;
  PullVectors gradients;  // by each vector
};

HOST_DEVICE inline PullValue angle_between(Vec3d a, Vec3d b) {
  const BendAngle<double> angle({Vec3d{}, -a, b - a});
  const Vectors<double, 3> gradient = angle.forces(-1);
  return {angle.value_near(0), {gradient[0], gradient[2]}};
}

HOST_DEVICE inline PullValue value_of(PullGeometry geometry, const PullVectors& v, Vec3d direction) {
  if (geometry == PullGeometry::kDistance) {
    const double length = norm(v[0]);
    return {length, {(length > 0 ? 1 / length : 0) * v[0]}};
  }
  if (geometry == PullGeometry::kRelativeDirection) {
    const double inverse_length = 1 / norm(v[1]);
    const Vec3d along = inverse_length * v[1];
    const double value = dot(v[0], along);
    return {value, {along, inverse_length * (v[0] - value * along)}};
  }
  if (geometry == PullGeometry::kDihedral) {
    const DihedralAngle<double> angle({Vec3d{}, v[0], v[0] + v[1], v[0] + v[1] + v[2]});
    const Vectors<double, 4> gradient = angle.forces(-1);
    return {angle.value_near(0), {-gradient[0], gradient[2] + gradient[3], gradient[3]}};
  }
  if (is_angle(geometry)) return angle_between(v[0], geometry == PullGeometry::kAngle ? v[1] : direction);
  return {dot(v[0], direction), {direction}};
}

// The components of the first vector on which the value depends.
HOST_DEVICE inline Vec3d axes_that_count(const PullCoordinate& coordinate) {
  if (coordinate.geometry != PullGeometry::kDirection && coordinate.geometry != PullGeometry::kCylinder)
    return coordinate.axes;
  const Vec3d d = coordinate.direction;
  return Vec3<bool>{d.x != 0, d.y != 0, d.z != 0}.as<double>();
}

HOST_DEVICE inline double in_turn_nearest(double angle, double to) {
  return angle + 2 * kPi * std::rint((to - angle) / (2 * kPi));
}

}  // namespace tessera
