#pragma once

#include "comm/watchdog.hpp"
#include "engine/sets/set_request.hpp"

namespace tessera {

// Before the program's first use of a GPU.
void prepare_process_for_set();

// All simulations of a set, from their inputs or checkpoints to their outputs. What refuses one refuses all, before any
// file is changed.
void run_set(const World& world, Watchdog& watchdog, const SetRequest& set, const JobRequest& job,
             const RunRequest& run);

}  // namespace tessera
