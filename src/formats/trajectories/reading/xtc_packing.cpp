// The bits are a series of: a whole position, a flag, five more bits if it is set, and a run of small differences.
#include "formats/trajectories/reading/xtc_packing.hpp"

#include <algorithm>
#include <cmath>

#include "formats/trajectories/reading/xdr_input.hpp"

namespace tessera {
namespace {

using Point = Vec3<std::int64_t>;

constexpr int kLeastSmallBits = 9;
constexpr int kMostSmallBits = 72;
constexpr int kRunBits = 5;

// Each coordinate of a small difference is below this. The format's table departs from the cube root in three places.
std::int64_t small_range(int bits) {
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

// Beyond the end it reads zeros.
class Bits {
 public:
  explicit Bits(std::string_view bytes) : bytes_(bytes) {}

  // The highest bit comes first.
  std::int64_t number(int bits) {
    std::int64_t value = 0;
    for (; bits > 8; bits -= 8) value = value << 8 | few(8);
    return value << bits | few(bits);
  }

  // The three digits of one number, whose lowest byte comes first.
  Point digits(int bits, Point ranges) {
    return bits <= 64 ? digits_of<std::uint64_t>(bits, ranges) : digits_of<__uint128_t>(bits, ranges);
  }

  [[nodiscard]] bool is_at_end() const { return (next_ + 7) / 8 == bytes_.size(); }

 private:
  unsigned few(int bits) {
    const auto byte = [&](std::size_t at) { return at < bytes_.size() ? static_cast<unsigned char>(bytes_[at]) : 0U; };
    const unsigned window = (byte(next_ / 8) << 8U | byte(next_ / 8 + 1)) << next_ % 8 & 0xffffU;
    next_ += bits;
    return window >> (16 - bits);
  }

  template <class Wide>
  Point digits_of(int bits, Point ranges) {
    Wide value = 0;
    for (int done = 0; done < bits; done += 8) value |= Wide{few(std::min(8, bits - done))} << done;
    const Wide rest = value / ranges.z;
    return Vec3<Wide>{rest / ranges.y & UINT32_MAX, rest % ranges.y, value % ranges.z}.template as<std::int64_t>();
  }

  std::string_view bytes_;
  std::size_t next_ = 0;
};

// Positions between the frame's limits.
class WholePositions {
 public:
  explicit WholePositions(std::string_view packing) {
    const auto limit = [&](int word) { return static_cast<std::int32_t>(xdr_word(&packing[word * kXdrWord])); };
    for (int axis = 0; axis < 3; ++axis) {
      lowest_[axis] = limit(1 + axis);
      ranges_[axis] = limit(4 + axis) - lowest_[axis] + 1;
    }
    constexpr std::int64_t kMostToCombine = 0xffffff;
    if (!are_sound() || std::max({ranges_.x, ranges_.y, ranges_.z}) > kMostToCombine) return;
    for (__uint128_t count = product(ranges_.as<__uint128_t>()); count > 0; count >>= 1U) ++combined_bits_;
  }

  [[nodiscard]] bool are_sound() const {
    return std::min({ranges_.x, ranges_.y, ranges_.z}) > 0 && std::max({ranges_.x, ranges_.y, ranges_.z}) <= INT32_MAX;
  }

  Point take(Bits& bits) const {
    if (combined_bits_ > 0) return lowest_ + bits.digits(combined_bits_, ranges_);
    Point point = lowest_;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] += bits.number(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(ranges_[axis]))));
    return point;
  }

 private:
  Point lowest_;
  Point ranges_;
  int combined_bits_ = 0;
};

}  // namespace

bool unpack_xtc(std::string_view packing, std::string_view bytes, std::span<Vec3d> positions) {
  const double precision = xdr_real(packing.data(), sizeof(float));
  const WholePositions whole(packing);
  if (!std::isfinite(precision) || precision <= 0 || !whole.are_sound()) return false;
  const auto in_nm = [unit = static_cast<float>(1 / precision)](Point point) {
    return (unit * point.as<float>()).as<double>();
  };

  Bits bits(bytes);
  int small_bits = static_cast<int>(xdr_word(&packing[7 * kXdrWord]));
  const auto is_usual = [&] { return small_bits >= kLeastSmallBits && small_bits <= kMostSmallBits; };
  for (std::size_t run = 0; !positions.empty(); positions = positions.subspan(1 + run)) {
    Point point = whole.take(bits);
    // The run's length, and whether later runs take a bit less or more.
    const auto code = static_cast<int>(bits.number(1) != 0 ? bits.number(kRunBits) : 3 * run + 1);
    run = code / 3;
    if (!is_usual() || run >= positions.size()) return false;

    const std::int64_t range = small_range(small_bits);
    positions[0] = in_nm(point);
    for (std::size_t i = 1; i <= run; ++i) {
      point += bits.digits(small_bits, {range, range, range}) - Point{range / 2, range / 2, range / 2};
      positions[i] = in_nm(point);
    }
    // This is for water, whose oxygen is closer to the second hydrogen than the first hydrogen is.
    if (run > 0) std::swap(positions[0], positions[1]);
    small_bits += code % 3 - 1;
  }
  return is_usual() && bits.is_at_end();
}

}  // namespace tessera
