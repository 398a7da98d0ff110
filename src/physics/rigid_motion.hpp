// The rotation of a set of atoms, from sums over them.
#pragma once

#include <array>

#include "core/vec3.hpp"

namespace tessera {

struct Rotation {
  Vec3d centre;
  Vec3d angular_velocity;

  [[nodiscard]] HOST_DEVICE Vec3d velocity_at(Vec3d position) const {
    return cross(angular_velocity, position - centre);
  }
};

// About the origin. Those of a set are the sums of its atoms'.
struct MassMoments {
  // Where each vector starts. The products are yz, zx and xy.
  enum Place { kMass = 0, kFirst = 1, kMomentum = 4, kAngular = 7, kSquares = 10, kProducts = 13 };
  static constexpr int kCount = 16;

  std::array<double, kCount> values;

  HOST_DEVICE static MassMoments of(double mass, Vec3d r, Vec3d v) {
    MassMoments moments{{mass}};
    moments.set(kFirst, mass * r);
    moments.set(kMomentum, mass * v);
    moments.set(kAngular, mass * cross(r, v));
    moments.set(kSquares, mass * scaled(r, r));
    moments.set(kProducts, mass * products(r));
    return moments;
  }

  // The rigid rotation about the centre of mass that has the set's angular momentum.
  [[nodiscard]] HOST_DEVICE Rotation rotation() const {
    const double mass = values[kMass];
    if (mass <= 0) return {};
    const Vec3d centre = (1 / mass) * get(kFirst);
    const Vec3d spin = get(kAngular) - cross(centre, get(kMomentum));
    const Vec3d squares = get(kSquares) - mass * scaled(centre, centre);
    const Vec3d off = mass * products(centre) - get(kProducts);
    // Atoms on a line have no inertia about it. This adds more than rounding can take away.
    const double least = 1e-6 + 1e-12 * dot(get(kSquares), Vec3d{1, 1, 1});
    const Vec3d a{squares.y + squares.z + least, off.z, off.y};
    const Vec3d b{off.z, squares.z + squares.x + least, off.x};
    const Vec3d c{off.y, off.x, squares.x + squares.y + least};
    const Vec3d numerators{dot(spin, cross(b, c)), dot(spin, cross(c, a)), dot(spin, cross(a, b))};
    return {centre, (1 / dot(a, cross(b, c))) * numerators};
  }

 private:
  HOST_DEVICE static Vec3d products(Vec3d r) { return {r.y * r.z, r.z * r.x, r.x * r.y}; }
  [[nodiscard]] HOST_DEVICE Vec3d get(Place at) const { return {values[at], values[at + 1], values[at + 2]}; }
  HOST_DEVICE void set(Place at, Vec3d vector) {
    UNROLL for (int axis = 0; axis < 3; ++axis) values[at + axis] = vector[axis];
  }
};

}  // namespace tessera
