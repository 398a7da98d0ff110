#pragma once

#include <vector>

#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

// Before any motion is removed.
std::vector<double> degrees_by_atom(const System& system);

// For each temperature group, or for the whole system without any. Constraints and the removal of
// drift and rotation each take their share.
std::vector<double> degrees_of_freedom(const System& system, const RunParameters& parameters);

}  // namespace tessera
