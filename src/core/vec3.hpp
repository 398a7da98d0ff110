#pragma once

#include "core/math.hpp"

namespace tessera {

template <class T>
struct Vec3 {
  T x{}, y{}, z{};

  HOST_DEVICE constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  HOST_DEVICE constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class U>
  HOST_DEVICE constexpr Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  HOST_DEVICE friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  HOST_DEVICE friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  HOST_DEVICE friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  HOST_DEVICE friend constexpr Vec3 operator*(T s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
  HOST_DEVICE constexpr Vec3& operator+=(Vec3 b) { return *this = *this + b; }
  HOST_DEVICE constexpr Vec3& operator-=(Vec3 b) { return *this = *this - b; }
  bool operator==(const Vec3&) const = default;
};

using Vec3d = Vec3<double>;
using Vec3i = Vec3<int>;

// For arrays that a warp visits out of order: each vector is one load or store, in place of three.
template <class T>
struct alignas(4 * sizeof(T)) PaddedVec3 : Vec3<T> {
  T padding{};
};

// s * a + b
template <class T>
HOST_DEVICE Vec3<T> mad(T s, Vec3<T> a, Vec3<T> b) {
  return {mad(s, a.x, b.x), mad(s, a.y, b.y), mad(s, a.z, b.z)};
}

template <class T>
HOST_DEVICE T dot(Vec3<T> a, Vec3<T> b) {
  return mad(a.z, b.z, mad(a.y, b.y, a.x * b.x));
}

template <class T>
HOST_DEVICE Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {mad(a.y, b.z, -a.z * b.y), mad(a.z, b.x, -a.x * b.z), mad(a.x, b.y, -a.y * b.x)};
}

template <class T>
HOST_DEVICE T norm2(Vec3<T> a) {
  return dot(a, a);
}

template <class T>
HOST_DEVICE T norm(Vec3<T> a) {
  return std::sqrt(norm2(a));
}

template <class T>
HOST_DEVICE Vec3<T> normalized(Vec3<T> a) {
  return inverse_sqrt(norm2(a)) * a;
}

// Axis by axis.
template <class T>
HOST_DEVICE Vec3<T> scaled(Vec3<T> a, Vec3<T> factors) {
  return {a.x * factors.x, a.y * factors.y, a.z * factors.z};
}

// With zero along these axes, of which each has a bit.
template <class T>
HOST_DEVICE Vec3<T> without_axes(Vec3<T> a, int axes) {
  return {(axes & 1) != 0 ? 0 : a.x, (axes & 2) != 0 ? 0 : a.y, (axes & 4) != 0 ? 0 : a.z};
}

template <class T>
HOST_DEVICE constexpr T product(Vec3<T> a) {
  return a.x * a.y * a.z;
}

}  // namespace tessera
