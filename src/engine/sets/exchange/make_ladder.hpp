#pragma once

#include "engine/sets/exchange/ladder.hpp"
#include "engine/sets/members.hpp"

namespace tessera {

// Without its random key, and without a request for simulations that only keep in step. Throws SharedError, naming each
// simulation that cannot exchange. All ranks call it.
Ladder make_ladder(Members& members, const std::optional<ExchangeRequest>& request, bool on_gpu);

}  // namespace tessera
