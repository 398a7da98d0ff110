#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/sets/exchange/acceptance.hpp"
#include "engine/sets/exchange/ladder.hpp"

namespace tessera {

// One step's attempt at exchange, by rung. Every simulation works it out, from the same numbers.
struct Attempt {
  struct Part {
    Candidate candidate;
    double kinetic_temperature = 0;  // only for AMBER's log
    std::optional<int> partner{};
    bool is_accepted = false;
  };

  std::int64_t step = 0;
  std::vector<Part> parts;

  // Sets the partners, and whether they swap. A potential that is not finite refuses the swap.
  void decide(const Ladder& ladder);
};

}  // namespace tessera
