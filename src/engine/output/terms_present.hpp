#pragma once

#include <set>

#include "model/system.hpp"

namespace tessera {

// The parts of the energy for which the system has a bonded term or a restraint.
std::set<EnergyTerm> terms_present(const System& system);

}  // namespace tessera
