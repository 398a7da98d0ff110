// Only the root reads files, plans, and holds all atoms. These give the other ranks the rest, and all ranks call them.
#pragma once

#include "comm/world.hpp"
#include "engine/planning/plan.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// Of the state, the others get the box.
void share_inputs(const World& world, Inputs& inputs);

// The others get nothing that has an entry for each atom.
void share_snapshot(const World& world, Snapshot& snapshot);

// The mathematical library rounds differently on different processors, and that could tip a choice.
Plan make_shared_plan(const World& world, const Inputs& inputs, const RankLayout& layout, Purpose purpose,
                      TimingLevel timing = TimingLevel::kOff);

// But for its system.
void share_plan(const World& world, Plan& plan);

}  // namespace tessera
