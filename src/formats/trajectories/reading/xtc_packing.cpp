// The bits are a series of: a whole position, a flag, five more bits if it is set, and a run of small differences.
#include "formats/trajectories/reading/xtc_packing.hpp"

#include <cmath>

#include "formats/trajectories/reading/xdr_input.hpp"

namespace tessera {
namespace {

constexpr std::uint32_t kLeastSmallBits = 9;
constexpr std::uint32_t kMostSmallBits = 72;
constexpr std::size_t kRunBits = 5;

// 0 if the limits are not in order.
std::size_t bits_of_whole_position(std::string_view packing) {
  constexpr std::int64_t kMostToCombine = 0xffffff;
  const auto limit = [&](int word) { return static_cast<std::int32_t>(xdr_word(&packing[word * kXdrWord])); };
  __uint128_t product = 1;
  std::size_t separate_bits = 0;
  bool is_combined = true;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t range = std::int64_t{limit(4 + axis)} - limit(1 + axis) + 1;
    if (range < 1 || range > INT32_MAX) return 0;
    product *= range;
    separate_bits += std::bit_width(static_cast<std::uint64_t>(range));
    is_combined &= range <= kMostToCombine;
  }
  std::size_t combined_bits = 0;
  for (; product > 0; product >>= 1U) ++combined_bits;
  return is_combined ? combined_bits : separate_bits;
}

// The eight bits from this one on, with zeros beyond the end.
unsigned byte_at(std::string_view bits, std::size_t bit) {
  const auto byte = [&](std::size_t at) { return at < bits.size() ? static_cast<unsigned char>(bits[at]) : 0U; };
  return (byte(bit / 8) << 8U | byte(bit / 8 + 1)) >> (8 - bit % 8) & 0xffU;
}

}  // namespace

bool is_sound_xtc_packing(std::string_view packing, std::string_view bits, std::size_t atoms) {
  const double precision = xdr_real(packing.data(), sizeof(float));
  const std::size_t whole_bits = bits_of_whole_position(packing);
  std::uint32_t small_bits = xdr_word(&packing[7 * kXdrWord]);
  const auto is_usual = [&] { return small_bits >= kLeastSmallBits && small_bits <= kMostSmallBits; };
  if (!std::isfinite(precision) || precision <= 0 || whole_bits == 0) return false;

  std::size_t bit = 0;
  std::size_t found = 0;
  for (std::size_t run = 0; found < atoms && is_usual(); found += 1 + run) {
    const unsigned head = byte_at(bits, bit + whole_bits);
    const bool has_code = head >= 0x80;
    const unsigned code = head >> 2U & 0x1fU;  // the run's length, and whether later runs take a bit less or more
    if (has_code) run = code / 3;
    bit += whole_bits + 1 + (has_code ? kRunBits : 0) + run * small_bits;
    if (has_code) small_bits += code % 3 - 1;
  }
  return found == atoms && is_usual() && (bit + 7) / 8 == bits.size();
}

}  // namespace tessera
