#pragma once

#include <set>

#include "formats/inputs.hpp"

namespace tessera {

// Refuses the inputs for all objections that are not allowed. The others become warnings.
void enforce_checks(Inputs& inputs, const std::set<Check>& allowed);

// For a run that has begun: it goes on, even if the version that began it lacked a check.
void waive_checks(Inputs& inputs);

}  // namespace tessera
