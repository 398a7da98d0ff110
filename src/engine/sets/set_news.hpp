#pragma once

#include "comm/postbox.hpp"
#include "engine/sets/members.hpp"

namespace tessera {

// A task beside the simulations, on every rank, which ends when all of the set have. It passes on a signal that one
// rank has had, and prints the progress. No rank's steps wait for it.
void follow_set(Members& members, const Postbox& postbox, Watchdog& watchdog);

}  // namespace tessera
