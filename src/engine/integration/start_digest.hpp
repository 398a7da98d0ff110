// Stages of a protocol often share a seed, and count their steps from zero. The starting state tells them apart.
#pragma once

#include <cstdint>
#include <optional>

#include "model/run_parameters.hpp"
#include "model/snapshot.hpp"
#include "model/state.hpp"

namespace tessera {

inline constexpr const char* kStartDigestEntry = "start_digest";

// Of the state as read. A run that goes on keeps the digest that it had, which is 0 if its snapshot has none.
std::uint64_t start_digest(const State& state, const std::optional<Snapshot>& snapshot);

inline std::uint64_t random_key(const RunParameters& parameters, std::optional<std::uint64_t> seed) {
  return seed.value_or(0) ^ parameters.start_digest;
}

}  // namespace tessera
