#pragma once

#include "comm/nodes.hpp"

namespace tessera {

// A mailbox's counters work between two GPUs only if their link has atomic operations, as NVLink has and PCIe has not.
// All ranks of a node call this, and throw SharedError if two of their GPUs lack them.
void require_atomics_between_gpus(const World& world, const Nodes& nodes);

}  // namespace tessera
