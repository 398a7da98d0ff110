#pragma once

#include <cstdint>

namespace tessera {

// Adds a word to a hash, with SplitMix64's constants. The keys of random streams depend on it.
constexpr std::uint64_t hash_with(std::uint64_t hash, std::uint64_t word) {
  hash += word + 0x9E3779B97F4A7C15;
  hash = (hash ^ (hash >> 30U)) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ (hash >> 27U)) * 0x94D049BB133111EB;
  return hash ^ (hash >> 31U);
}

}  // namespace tessera
