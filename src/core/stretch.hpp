#pragma once

#include "core/box.hpp"

namespace tessera {

// What a shear adds to a vector. Its components are yz, zx and xy: the share of z that goes to y, of z that goes to x,
// and of y that goes to x.
template <class T>
HOST_DEVICE Vec3<T> sheared(Vec3<T> v, Vec3<T> shear) {
  return {shear.z * v.y + shear.y * v.z, shear.x * v.z, 0};
}

// The transpose, for momenta and reciprocal vectors.
template <class T>
HOST_DEVICE Vec3<T> sheared_across(Vec3<T> v, Vec3<T> shear) {
  return {0, shear.z * v.x, shear.y * v.x + shear.x * v.y};
}

// For each component of a shear, the product whose sum is the work of these forces at these places.
template <class T>
HOST_DEVICE Vec3<T> shear_products(Vec3<T> place, Vec3<T> force) {
  return {place.z * force.y, place.z * force.x, place.y * force.x};
}

// What a barostat can do to a box: a linear map that keeps the x axis and the xy plane.
struct Stretch {
  Vec3d factors{1, 1, 1};
  Vec3d shear{};

  [[nodiscard]] HOST_DEVICE Vec3d of(Vec3d v) const { return scaled(v, factors) + sheared(v, shear); }
  [[nodiscard]] Box of(const Box& box) const { return {{of(box.vectors[0]), of(box.vectors[1]), of(box.vectors[2])}}; }

  // The one that takes the unit vectors along the axes to these.
  [[nodiscard]] HOST_DEVICE static Stretch onto(Vec3d x, Vec3d y, Vec3d z) {
    return {{x.x, y.y, z.z}, {z.y, z.x, y.x}};
  }

  [[nodiscard]] HOST_DEVICE Stretch after(const Stretch& first) const {
    return onto(of(first.of(Vec3d{1, 0, 0})), of(first.of(Vec3d{0, 1, 0})), of(first.of(Vec3d{0, 0, 1})));
  }

  // That of the inverse map.
  [[nodiscard]] HOST_DEVICE Vec3d inverse_shear() const {
    return {-shear.x / (factors.y * factors.z), (shear.z * shear.x / factors.y - shear.y) / (factors.x * factors.z),
            -shear.z / (factors.x * factors.y)};
  }

  bool operator==(const Stretch&) const = default;
};

}  // namespace tessera
