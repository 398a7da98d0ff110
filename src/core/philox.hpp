// Philox4x32-10 (Salmon et al., SC11): 128 random bits from a counter and a key.
#pragma once

#include <cstdint>

#include "core/portability.hpp"

namespace tessera {

struct PhiloxBlock {
  std::uint32_t v[4];
};

struct PhiloxKey {
  std::uint32_t v[2];
};

HOST_DEVICE constexpr PhiloxBlock philox(PhiloxBlock counter, PhiloxKey key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.v[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter.v[2];
    counter = {{static_cast<std::uint32_t>(second >> 32U) ^ counter.v[1] ^ key.v[0], static_cast<std::uint32_t>(second),
                static_cast<std::uint32_t>(first >> 32U) ^ counter.v[3] ^ key.v[1], static_cast<std::uint32_t>(first)}};
    key.v[0] += 0x9E3779B9;
    key.v[1] += 0xBB67AE85;
  }
  return counter;
}

}  // namespace tessera
