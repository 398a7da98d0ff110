#pragma once

#include <vector>

#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

// Before any motion is removed.
std::vector<double> degrees_by_atom(const System& system);

// For each group whose drift is removed, the mass that drifts along each axis. Walls exchange momentum with the atoms,
// so none does across them.
std::vector<Vec3d> drifting_masses(const System& system, const RunParameters& parameters);

// For each temperature group, or for the whole system without any. Constraints and the removal of
// drift and rotation each take their share.
std::vector<double> degrees_of_freedom(const System& system, const RunParameters& parameters);

}  // namespace tessera
