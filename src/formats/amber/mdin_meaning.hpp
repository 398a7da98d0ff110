// What the keys of an mdin ask of the model.
#pragma once

#include "formats/amber/mdin.hpp"
#include "formats/amber/molecules.hpp"
#include "formats/amber/prmtop.hpp"
#include "formats/amber/restart.hpp"
#include "formats/messages.hpp"
#include "model/run_parameters.hpp"

namespace tessera::amber {

// All throw InputError, or leave their faults with the mdin.
HydrogenBonds hydrogen_bonds(const Mdin& mdin);

// The restart without the box or the velocities, if the mdin has no use for them.
State starting_state(const Mdin& mdin, State restart, const std::filesystem::path& restart_path);

RunParameters run_parameters(const Mdin& mdin, const Prmtop& prmtop, const Box& box, double restart_time,
                             Messages& messages);

}  // namespace tessera::amber
