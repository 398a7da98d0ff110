#include "formats/trajectories/xtc_packer.hpp"

#include <arpa/inet.h>

#include <utility>

namespace tessera {
namespace {

using xtc::Point;

constexpr std::size_t kLongestRun = 8;
constexpr double kShortestBond = 0.1;  // nm
// Differences grow to six times that. Atoms further apart are better off with whole positions.
constexpr int kMostAddedBits = 8;

class Bits {
 public:
  explicit Bits(std::uint32_t* words) : first_(words), next_(words) {}

  // Of up to 32 bits, of which the highest comes first.
  void number(std::uint64_t value, int bits) {
    pending_ = pending_ << bits | value;
    pending_bits_ += bits;
    if (pending_bits_ < 32) return;
    pending_bits_ -= 32;
    *next_++ = htonl(static_cast<std::uint32_t>(pending_ >> pending_bits_));
  }

  // Three digits as one number, whose lowest byte comes first.
  void digits(Point digits, int bits, Point ranges) {
    __uint128_t value = static_cast<__uint128_t>(digits.x * ranges.y + digits.y) * ranges.z + digits.z;
    for (; bits >= 32; bits -= 32, value >>= 32U) number(__builtin_bswap32(static_cast<std::uint32_t>(value)), 32);
    const auto rest = static_cast<std::uint32_t>(value);
    const int whole = bits / 8 * 8;
    number(std::uint64_t{__builtin_bswap32(rest)} >> (32 - whole) << (bits - whole) | rest >> whole, bits);
  }

  std::string_view finish() {
    const std::size_t bytes = sizeof *next_ * (next_ - first_) + (pending_bits_ + 7) / 8;
    number(0, 32);
    return {reinterpret_cast<const char*>(first_), bytes};
  }

 private:
  const std::uint32_t* first_;
  std::uint32_t* next_;
  std::uint64_t pending_ = 0;
  int pending_bits_ = 0;
};

std::int64_t reach_of(int bits) { return xtc::small_range(bits) / 2; }

Point difference(Vec3i to, Vec3i from) { return to.as<std::int64_t>() - from.as<std::int64_t>(); }

bool is_within(Point step, std::int64_t reach) {
  return std::max({std::abs(step.x), std::abs(step.y), std::abs(step.z)}) < reach;
}

int bits_for_bonds(float precision) {
  int bits = xtc::kLeastSmallBits + 1;
  while (bits + kMostAddedBits < xtc::kMostSmallBits && static_cast<double>(reach_of(bits)) < kShortestBond * precision)
    ++bits;
  return bits;
}

// The atoms that follow one whole position.
struct Run {
  std::array<Point, kLongestRun> steps;
  std::size_t length = 0;
  int change = 0;  // of the later differences' bits

  Run(std::span<const Vec3i> points, int bits, int least_bits) {
    const std::int64_t reach = reach_of(bits);
    bool could_be_smaller = bits > least_bits;
    for (; length < std::min(kLongestRun, points.size() - 1); ++length) {
      const auto swapped = [&](std::size_t i) { return points[i < 2 ? 1 - i : i]; };
      const Point step = steps[length] = difference(swapped(length + 1), swapped(length));
      if (!is_within(step, reach)) {
        if (!is_within(step, reach_of(least_bits + kMostAddedBits))) break;
        change = 1;
        return;
      }
      // By its length, so that the bits stay as they are from one water to the next.
      could_be_smaller &= norm2(step) < square(reach_of(bits - 1));
    }
    change = could_be_smaller ? -1 : 0;
  }
};

void put_whole(Vec3i point, const xtc::Limits& limits, Bits& out) {
  const Point above = point.as<std::int64_t>() - limits.lowest;
  if (limits.combined_bits > 0) return out.digits(above, limits.combined_bits, limits.ranges);
  for (int axis = 0; axis < 3; ++axis) out.number(above[axis], limits.bits_along(axis));
}

void put_runs(std::span<const Vec3i> points, const xtc::Limits& limits, int least_bits, Bits& out) {
  int bits = least_bits;
  for (std::size_t length = 0; !points.empty(); points = points.subspan(1 + length)) {
    const Run run(points, bits, least_bits);
    put_whole(points[run.length > 0 ? 1 : 0], limits, out);
    const bool is_new = std::exchange(length, run.length) != run.length || run.change != 0;
    out.number(is_new ? 1 : 0, 1);
    if (is_new) out.number(3 * length + run.change + 1, xtc::kRunBits);

    const std::int64_t range = xtc::small_range(bits);
    for (const Point step : std::span(run.steps).first(length))
      out.digits(step + Point{range / 2, range / 2, range / 2}, bits, {range, range, range});
    bits += run.change;
  }
}

}  // namespace

bool XtcPacker::pack(std::span<const Vec3d> positions, float precision, BigEndian& out) {
  Vec3i low{INT32_MAX, INT32_MAX, INT32_MAX};
  Vec3i high = -low;
  points_.resize(positions.size());
  for (std::size_t atom = 0; atom < positions.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) {
      const double units = precision * positions[atom][axis];
      if (!(std::abs(units) < INT32_MAX - 2)) return false;
      const int rounded = points_[atom][axis] = static_cast<int>(units + std::copysign(0.5, units));
      low[axis] = std::min(low[axis], rounded);
      high[axis] = std::max(high[axis], rounded);
    }
  }
  const xtc::Limits limits(low.as<std::int64_t>(), high.as<std::int64_t>());
  if (!limits.are_sound()) return false;

  const int least_bits = bits_for_bonds(precision);
  words_.resize(xtc::kMostBytesPerAtom * points_.size() / sizeof(std::uint32_t) + 1);
  Bits bits(words_.data());
  put_runs(points_, limits, least_bits, bits);

  out.single_real(precision);
  for (const int limit : {low.x, low.y, low.z, high.x, high.y, high.z}) out.word(limit);
  out.word(least_bits);
  out.text(bits.finish());
  return true;
}

}  // namespace tessera
