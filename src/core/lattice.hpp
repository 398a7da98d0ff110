// Positions are fractional coordinates in fixed point, so they are equally fine everywhere in the box, their
// differences are exact, and a periodic shift is an integer addition. The top two bits count whole boxes, modulo 4.
#pragma once

#include <array>

#include "core/precision.hpp"
#include "core/stretch.hpp"

namespace tessera {

template <class P>
using Position = Vec3<typename P::Coordinate>;

template <class P>
inline constexpr int kBoxBits = 8 * sizeof(typename P::Coordinate) - 2;

// Cells and domains are laid out on the top 32 bits of a position, in either precision.
inline constexpr int kCoarseBoxBits = 30;
inline constexpr std::int64_t kCoarseBox = std::int64_t{1} << kCoarseBoxBits;

// What the force kernels read of an atom, in one load.
template <class P>
struct alignas(16) Particle {
  Position<P> position;
  typename P::Real charge;
};

template <class P>
HOST_DEVICE Position<P> wrapped(Position<P> p) {
  return {p.x << 2 >> 2, p.y << 2 >> 2, p.z << 2 >> 2};
}

template <class P>
HOST_DEVICE Position<P> whole_boxes(Vec3i count) {
  const auto boxes = count.as<typename P::Coordinate>();
  return {boxes.x << kBoxBits<P>, boxes.y << kBoxBits<P>, boxes.z << kBoxBits<P>};
}

// Reduces each fractional component of a difference to [-1/2, 1/2).
template <class P>
HOST_DEVICE Position<P> nearest_image(Position<P> difference) {
  constexpr auto kHalf = typename P::Coordinate{1} << (kBoxBits<P> - 1);
  const Position<P> half{kHalf, kHalf, kHalf};
  return wrapped<P>(difference + half) - half;
}

// Signed, for a position or difference within two boxes of zero.
template <class P>
HOST_DEVICE Vec3i coarse(Position<P> p) {
  constexpr int kShift = kBoxBits<P> - kCoarseBoxBits;
  return Position<P>{p.x >> kShift, p.y >> kShift, p.z >> kShift}.template as<int>();
}

// A place anywhere in space.
template <class P>
struct Unwrapped {
  Position<P> position;  // signed
  Vec3i images;          // whole boxes to add to it

  static Unwrapped at(const Box& box, Vec3d cartesian) { return at_fractional(box.to_fractional(cartesian)); }

  HOST_DEVICE static Unwrapped at_fractional(Vec3d fractional) {
    Unwrapped place;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      const double floor = std::floor(fractional[axis]);
      place.position[axis] = std::llround(std::ldexp(fractional[axis] - floor, kBoxBits<P>));
      place.images[axis] = static_cast<int>(std::fmod(floor, 0x1p30));
    }
    return place;
  }

  // The same place, by another image of its position.
  [[nodiscard]] HOST_DEVICE Unwrapped by_image(Position<P> image) const {
    const Vec3i shift = coarse<P>(position - image);
    return {image, images + Vec3i{shift.x >> kCoarseBoxBits, shift.y >> kCoarseBoxBits, shift.z >> kCoarseBoxBits}};
  }

  [[nodiscard]] HOST_DEVICE Position<P> modulo_four_boxes() const { return position + whole_boxes<P>(images); }

  [[nodiscard]] HOST_DEVICE Vec3d cartesian(const Box& box) const {
    constexpr double kBoxesPerUnit = 1.0 / (typename P::Coordinate{1} << kBoxBits<P>);
    const Vec3d s =
        mad(kBoxesPerUnit, position.template as<typename P::Int>().template as<double>(), images.as<double>());
    return s.x * box.vectors[0] + s.y * box.vectors[1] + s.z * box.vectors[2];
  }
};

template <class P>
Position<P> to_position(const Box& box, Vec3d cartesian) {
  return Unwrapped<P>::at(box, cartesian).modulo_four_boxes();
}

// Converts differences of positions to and from nanometres. Kernels read it from the backend's memory, where the
// barostat changes it.
template <class P>
class alignas(16) Lattice {
 public:
  using Real = typename P::Real;

  explicit Lattice(const Box& box) : inverse_volume_(static_cast<Real>(1 / box.volume())) {
    for (int axis = 0; axis < 3; ++axis) {
      vectors_[axis] = (1 / kUnitsPerBox * box.vectors[axis]).template as<Real>();
      reciprocals_[axis] = (kUnitsPerBox * box.reciprocal(axis)).template as<Real>();
    }
  }

  // From another precision.
  template <class Other>
  HOST_DEVICE Lattice(const Lattice<Other>& original, const Stretch& stretch)
      : inverse_volume_(static_cast<Real>(original.inverse_volume_ / product(stretch.factors))),
        strain_((stretch.factors - Vec3d{1, 1, 1}).as<Real>()),
        shear_(stretch.shear.as<Real>()) {
    constexpr double kRatio = kUnitsPerBox / Lattice<Other>::kUnitsPerBox;
    const Vec3d factors = stretch.factors;
    const Vec3d inverses{kRatio / factors.x, kRatio / factors.y, kRatio / factors.z};
    const Vec3d inverse_shear = kRatio * stretch.inverse_shear();
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3d reciprocal = original.reciprocals_[axis];
      vectors_[axis] = stretch.of(1 / kRatio * original.vectors_[axis]).template as<Real>();
      reciprocals_[axis] = (scaled(reciprocal, inverses) + sheared_across(reciprocal, inverse_shear)).as<Real>();
    }
  }

  // The difference must span less than two boxes.
  [[nodiscard]] HOST_DEVICE Vec3<Real> vector(Position<P> difference) const {
    const auto d = difference.template as<typename P::Int>().template as<Real>();
    return mad(d.z, vectors_[2], mad(d.y, vectors_[1], d.x * vectors_[0]));
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> nearest_vector(Position<P> from, Position<P> to) const {
    return vector(nearest_image<P>(to - from));
  }

  [[nodiscard]] HOST_DEVICE Position<P> difference(Vec3<Real> vector) const {
    using Int = typename P::Int;
    const Vec3<Int> d{round_to<Int>(dot(reciprocals_[0], vector)), round_to<Int>(dot(reciprocals_[1], vector)),
                      round_to<Int>(dot(reciprocals_[2], vector))};
    return d.template as<typename P::Coordinate>();
  }

  // For vectors that may be long: in a triclinic box, the least fractional coordinates need not give the nearest image.
  [[nodiscard]] HOST_DEVICE Vec3<Real> shortest_vector(Position<P> from, Position<P> to) const {
    const Position<P> difference = nearest_image<P>(to - from);
    Vec3<Real> shortest = vector(difference);
    for (int image = 0; image < 27; ++image) {
      const Vec3<Real> other = vector(difference + whole_boxes<P>({image / 9 - 1, image / 3 % 3 - 1, image % 3 - 1}));
      if (norm2(other) < norm2(shortest)) shortest = other;
    }
    return shortest;
  }

  // Turns derivatives by the fractional coordinates into a gradient in space.
  [[nodiscard]] HOST_DEVICE Vec3<Real> gradient(Vec3<Real> by_fractional) const {
    const Vec3<Real> g = static_cast<Real>(1 / kUnitsPerBox) * by_fractional;
    return mad(g.z, reciprocals_[2], mad(g.y, reciprocals_[1], g.x * reciprocals_[0]));
  }

  [[nodiscard]] HOST_DEVICE Box box() const {
    Box box;
    UNROLL for (int axis = 0; axis < 3; ++axis) box.vectors[axis] = kUnitsPerBox * vectors_[axis].template as<double>();
    return box;
  }

  [[nodiscard]] HOST_DEVICE Real inverse_volume() const { return inverse_volume_; }

  // What its stretch has added to a vector.
  [[nodiscard]] HOST_DEVICE Vec3<Real> strain_of(Vec3<Real> v) const { return scaled(v, strain_) + sheared(v, shear_); }

 private:
  template <class Other>
  friend class Lattice;
  static constexpr double kUnitsPerBox = typename P::Coordinate{1} << kBoxBits<P>;

  std::array<Vec3<Real>, 3> vectors_;
  std::array<Vec3<Real>, 3> reciprocals_;
  Real inverse_volume_;
  Vec3<Real> strain_;
  Vec3<Real> shear_;
};

}  // namespace tessera
