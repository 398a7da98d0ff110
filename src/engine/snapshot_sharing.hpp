#pragma once

#include "comm/world.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// Gives the other ranks the root's snapshot, but for the parts that only the root holds.
void share_snapshot(const World& world, Snapshot& snapshot);

}  // namespace tessera
