// XTC's bits are a series of: a whole position, a flag, five more bits if it is set, and a run of small differences.
// Those five give the run's length, and whether later differences take a bit less or more. A run's first two atoms are
// swapped. This is for water, whose oxygen is closer to the second hydrogen than the first hydrogen is.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/vec3.hpp"

namespace tessera::xtc {

// In multiples of the precision's unit.
using Point = Vec3<std::int64_t>;

inline constexpr std::size_t kMostUncompressedAtoms = 9;
inline constexpr std::size_t kMostBytesPerAtom = 13;
inline constexpr int kLeastSmallBits = 9;
inline constexpr int kMostSmallBits = 72;
inline constexpr int kRunBits = 5;

// Each coordinate of a small difference is below this. The format's table departs from the cube root in three places.
inline std::int64_t small_range(int bits) {
  static const auto ranges = [] {
    std::array<std::int64_t, kMostSmallBits + 1> table{};
    for (int i = 0; i <= kMostSmallBits; ++i) table[i] = static_cast<std::int64_t>(std::exp2(i / 3.0));
    table[37] = 5060;
    --table[57];
    --table[69];
    return table;
  }();
  return ranges[bits];
}

// Whole positions count from the lowest.
struct Limits {
  Point lowest;
  Point ranges;
  int combined_bits = 0;  // of a position as one number; 0 if each coordinate has its own

  Limits(Point low, Point high) : lowest(low), ranges(high - low + Point{1, 1, 1}) {
    constexpr std::int64_t kMostToCombine = 0xffffff;
    if (!are_sound() || std::max({ranges.x, ranges.y, ranges.z}) > kMostToCombine) return;
    for (__uint128_t count = product(ranges.as<__uint128_t>()); count > 0; count >>= 1U) ++combined_bits;
  }

  [[nodiscard]] bool are_sound() const {
    return std::min({ranges.x, ranges.y, ranges.z}) > 0 && std::max({ranges.x, ranges.y, ranges.z}) <= INT32_MAX;
  }

  [[nodiscard]] int bits_along(int axis) const {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(ranges[axis])));
  }
};

}  // namespace tessera::xtc
