#include "formats/files/md5.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace tessera {
namespace {

constexpr std::size_t kBlockBytes = 64;
using Words = std::array<std::uint32_t, 4>;

void append_little_endian(std::string& bytes, std::uint64_t value, unsigned size) {
  for (unsigned byte = 0; byte < size; ++byte) bytes += static_cast<char>(value >> (8 * byte));
}

void absorb(const char* block, Words& sum) {
  static const auto sines = [] {
    std::array<std::uint32_t, kBlockBytes> table{};
    for (unsigned i = 0; i < table.size(); ++i)
      table[i] = static_cast<std::uint32_t>(std::ldexp(std::abs(std::sin(i + 1.0)), 32));
    return table;
  }();
  constexpr std::array kTurns{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  std::array<std::uint32_t, 16> message{};
  for (unsigned i = 0; i < kBlockBytes; ++i)
    message[i / 4] |= std::uint32_t{static_cast<unsigned char>(block[i])} << (8 * (i % 4));

  Words words = sum;
  for (unsigned i = 0; i < kBlockBytes; ++i) {
    const auto [a, b, c, d] = words;
    const unsigned round = i / 16;
    const Words mixes{(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    const Words places{i, 5 * i + 1, 3 * i + 5, 7 * i};
    words = {d, b + std::rotl(a + mixes[round] + sines[i] + message[places[round] % 16], kTurns[4 * round + i % 4]), b,
             c};
  }
  for (unsigned i = 0; i < sum.size(); ++i) sum[i] += words[i];
}

}  // namespace

std::string md5(std::string bytes) {
  const std::uint64_t bits = 8 * bytes.size();
  bytes += '\x80';
  while (bytes.size() % kBlockBytes != kBlockBytes - 8) bytes += '\0';
  append_little_endian(bytes, bits, 8);

  Words sum{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (std::size_t at = 0; at < bytes.size(); at += kBlockBytes) absorb(&bytes[at], sum);
  std::string digest;
  for (const std::uint32_t word : sum) append_little_endian(digest, word, 4);
  return digest;
}

}  // namespace tessera
