#pragma once

#include <arpa/inet.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "core/vec3.hpp"

namespace tessera {

// The encoding of XDR, in which everything is padded to four bytes.
class BigEndian {
 public:
  static constexpr std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

  void word(std::uint64_t value, int size = 4) {
    while (size-- > 0) bytes_ += static_cast<char>(value >> (8 * size));
  }
  void single_real(double value) { word(std::bit_cast<std::uint32_t>(static_cast<float>(value))); }
  void double_real(double value) { word(std::bit_cast<std::uint64_t>(value), 8); }
  void characters(std::string_view text) { bytes_.append(text).resize(padded(bytes_.size())); }

  void single_reals(std::span<const Vec3d> vectors) {
    std::size_t at = bytes_.size();
    bytes_.resize(at + 3 * sizeof(float) * vectors.size());
    for (const Vec3d vector : vectors) {
      for (int axis = 0; axis < 3; ++axis, at += sizeof(float)) {
        const std::uint32_t word = htonl(std::bit_cast<std::uint32_t>(static_cast<float>(vector[axis])));
        std::memcpy(&bytes_[at], &word, sizeof word);
      }
    }
  }

  void text(std::string_view text) {
    word(text.size());
    characters(text);
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace tessera
