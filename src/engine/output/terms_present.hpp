#pragma once

#include <set>

#include "model/system.hpp"

namespace tessera {

// In the .edr file, of the distance restraints.
inline constexpr const char* kViolationLabel = "D.R.Viol. (nm)";

// The parts of the energy for which the system has a bonded term or a restraint.
std::set<EnergyTerm> terms_present(const System& system);

}  // namespace tessera
