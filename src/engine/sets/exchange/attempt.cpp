#include "engine/sets/exchange/attempt.hpp"

#include <cmath>

#include "core/random.hpp"

namespace tessera {

void Attempt::decide(const Ladder& ladder) {
  for (int rung = 0; rung < ladder.size(); ++rung) {
    const std::optional<int> partner = parts[rung].partner = ladder.partner_of(rung, step);
    if (!partner || *partner < rung) continue;
    const double cost = swap_cost(parts[rung].candidate, parts[*partner].candidate);
    RandomStream random(ladder.random_key, RandomUse::kExchange, step, rung);
    parts[rung].is_accepted = parts[*partner].is_accepted = std::isfinite(cost) && -std::log(random.uniform()) > cost;
  }
}

}  // namespace tessera
