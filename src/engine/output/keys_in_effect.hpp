#pragma once

#include "engine/planning/plan.hpp"

namespace tessera {

// The inputs' echo, with what the command line, the readers and the plan have made of each value, and without the keys
// of features that are off. The echo itself stays as it was given, since checkpoints compare it.
std::vector<std::string> keys_in_effect(const Inputs& inputs, const Plan& plan);

}  // namespace tessera
