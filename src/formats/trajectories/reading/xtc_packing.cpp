#include "formats/trajectories/reading/xtc_packing.hpp"

#include "formats/trajectories/reading/xdr_input.hpp"
#include "formats/trajectories/xtc_layout.hpp"

namespace tessera {
namespace {

using xtc::Point;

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

xtc::Limits limits_in(std::string_view packing) {
  const auto limit = [&](int word) { return static_cast<std::int32_t>(xdr_word(&packing[word * kXdrWord])); };
  return {{limit(1), limit(2), limit(3)}, {limit(4), limit(5), limit(6)}};
}

Point take_whole(const xtc::Limits& limits, Bits& bits) {
  if (limits.combined_bits > 0) return limits.lowest + bits.digits(limits.combined_bits, limits.ranges);
  Point point = limits.lowest;
  for (int axis = 0; axis < 3; ++axis) point[axis] += bits.number(limits.bits_along(axis));
  return point;
}

}  // namespace

bool unpack_xtc(std::string_view packing, std::string_view bytes, std::span<Vec3d> positions) {
  const double precision = xdr_real(packing.data(), sizeof(float));
  const xtc::Limits limits = limits_in(packing);
  if (!std::isfinite(precision) || precision <= 0 || !limits.are_sound()) return false;
  const auto in_nm = [unit = static_cast<float>(1 / precision)](Point point) {
    return (unit * point.as<float>()).as<double>();
  };

  Bits bits(bytes);
  int small_bits = static_cast<int>(xdr_word(&packing[7 * kXdrWord]));
  const auto is_usual = [&] { return small_bits >= xtc::kLeastSmallBits && small_bits <= xtc::kMostSmallBits; };
  for (std::size_t run = 0; !positions.empty(); positions = positions.subspan(1 + run)) {
    Point point = take_whole(limits, bits);
    const auto code = static_cast<int>(bits.number(1) != 0 ? bits.number(xtc::kRunBits) : 3 * run + 1);
    run = code / 3;
    if (!is_usual() || run >= positions.size()) return false;

    const std::int64_t range = xtc::small_range(small_bits);
    positions[0] = in_nm(point);
    for (std::size_t i = 1; i <= run; ++i) {
      point += bits.digits(small_bits, {range, range, range}) - Point{range / 2, range / 2, range / 2};
      positions[i] = in_nm(point);
    }
    if (run > 0) std::swap(positions[0], positions[1]);
    small_bits += code % 3 - 1;
  }
  return is_usual() && bits.is_at_end();
}

}  // namespace tessera
