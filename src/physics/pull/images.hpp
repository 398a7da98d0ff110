#pragma once

#include <array>

#include "core/box.hpp"

namespace tessera {

// The periodic images of a vector that may be as long as the box, whose vectors must be reduced.
template <class Real>
class Images {
 public:
  HOST_DEVICE explicit Images(const Box& box)
      : vectors_{box.vectors[0].as<Real>(), box.vectors[1].as<Real>(), box.vectors[2].as<Real>()} {
    const auto& [a, b, c] = vectors_;
    is_rectangular_ = (a.y == 0) & (a.z == 0) & (b.x == 0) & (b.z == 0) & (c.x == 0) & (c.y == 0);
  }

  // From its fractions of the box vectors.
  [[nodiscard]] HOST_DEVICE Vec3<Real> nearest(Vec3d fractions) const {
    const Vec3d rest = fractions - Vec3d{std::rint(fractions.x), std::rint(fractions.y), std::rint(fractions.z)};
    const Vec3<Real> first = combined(rest.as<Real>());
    Vec3<Real> best = first;
    if (is_rectangular_ || is_short(first, Real{0.5})) return best;
    KEEP_ROLLED for (int i = 1; i <= kShifts; i = after(i)) {
      const Vec3<Real> by = shift(i);
      const Vec3<Real> other = dot(first, by) > 0 ? first - by : first + by;
      if (norm2(other) < norm2(best)) best = other;
    }
    return best;
  }

  // Whether a nearest image has gone past `share` of the way to another that differs from it along these axes.
  [[nodiscard]] HOST_DEVICE bool is_about_to_jump(Vec3<Real> vector, Vec3<Real> axes, Real share) const {
    if (is_short(vector, share)) return false;
    KEEP_ROLLED for (int i = 1; i <= kShifts; i = after(i)) {
      const Vec3<Real> by = shift(i);
      const Real seen = norm2(scaled(by, axes));
      if (is_seen(seen, by) && norm2(by) - 2 * std::abs(dot(vector, by)) < (1 - 2 * share) * seen) return true;
    }
    return false;
  }

  // Whether its part along these axes is longer than `share` of a lattice vector that has such a part.
  [[nodiscard]] HOST_DEVICE bool is_longer_than(Vec3<Real> vector, Vec3<Real> axes, Real share) const {
    if (is_short(vector, share)) return false;
    KEEP_ROLLED for (int i = 1; i <= kShifts; i = after(i)) {
      const Vec3<Real> by = shift(i);
      if (is_seen(norm2(scaled(by, axes)), by) && norm2(scaled(vector, axes)) > square(share) * norm2(by)) return true;
    }
    return false;
  }

 private:
  static constexpr int kShifts = 13;  // one of each opposite pair of neighbouring cells

  // A box as a file rounds it has lattice vectors that only nearly lie in a plane.
  HOST_DEVICE static bool is_seen(Real part, Vec3<Real> shift) { return part > Real{1e-8} * norm2(shift); }

  // Spares most vectors the loops. No lattice vector is shorter than the least of the Gram-Schmidt vectors.
  [[nodiscard]] HOST_DEVICE bool is_short(Vec3<Real> vector, Real share) const {
    const auto& [a, b, c] = vectors_;
    const Vec3<Real> face = cross(a, b);
    const Real length2 = norm2(vector);
    const Real share2 = square(share);
    return (length2 < share2 * norm2(a)) & (length2 * norm2(a) < share2 * norm2(face)) &
           (length2 * norm2(face) < share2 * square(dot(face, c)));
  }

  // In a rectangular box, its own three vectors decide.
  [[nodiscard]] HOST_DEVICE int after(int i) const { return is_rectangular_ ? 3 * i : i + 1; }

  [[nodiscard]] HOST_DEVICE Vec3<Real> combined(Vec3<Real> s) const {
    return mad(s.z, vectors_[2], mad(s.y, vectors_[1], s.x * vectors_[0]));
  }

  // The number's digits in balanced ternary count the box vectors.
  [[nodiscard]] HOST_DEVICE Vec3<Real> shift(int number) const {
    const int i = kShifts + number;
    return combined(Vec3i{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1}.as<Real>());
  }

  std::array<Vec3<Real>, 3> vectors_;
  bool is_rectangular_;
};

HOST_DEVICE inline Vec3d fractions_of(const Box& box, Vec3d vector) {
  const auto& [a, b, c] = box.vectors;
  return (1 / dot(a, cross(b, c))) *
         Vec3d{dot(vector, cross(b, c)), dot(vector, cross(c, a)), dot(vector, cross(a, b))};
}

HOST_DEVICE inline Vec3d from_fractions(const Box& box, Vec3d s) {
  return s.x * box.vectors[0] + s.y * box.vectors[1] + s.z * box.vectors[2];
}

}  // namespace tessera
