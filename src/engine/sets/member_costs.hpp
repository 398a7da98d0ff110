#pragma once

#include <vector>

#include "comm/watchdog.hpp"
#include "engine/sets/set_request.hpp"

namespace tessera {

// The work of each simulation, in arbitrary units. All ranks call it, and share the reading. Where the costs cannot
// change the placement, nothing is read.
std::vector<double> member_costs(const World& world, Watchdog& watchdog, const std::vector<MemberRequest>& members);

}  // namespace tessera
