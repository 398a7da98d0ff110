#pragma once

#include "comm/world.hpp"
#include "engine/planning/plan.hpp"

namespace tessera {

// The mathematical library rounds differently on different processors, and that can tip a choice. So every rank takes
// the root's values for all of a plan that is computed with it. All ranks call this.
void share_plan(const World& world, Plan& plan);

}  // namespace tessera
