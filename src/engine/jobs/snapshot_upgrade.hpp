#pragma once

#include "engine/planning/plan.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// Brings the state from a checkpoint of an earlier format up to the present one.
void upgrade_snapshot(Snapshot& snapshot, const Inputs& inputs, const Plan& plan);

}  // namespace tessera
