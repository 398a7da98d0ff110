// AMBER's log of replica exchange, in its units. Replicas count from 1.
#pragma once

#include <cstdint>
#include <string>

#include "engine/sets/exchange/walk_history.hpp"

namespace tessera {

std::string rem_log_header(const Ladder& ladder, std::int64_t last_step, const std::string& file_name);

// The history already has the attempt.
std::string rem_log_record(const Ladder& ladder, const Attempt& attempt, const WalkHistory& history);

}  // namespace tessera
