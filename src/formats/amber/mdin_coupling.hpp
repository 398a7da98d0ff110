// What an mdin says of thermostat, barostat and centre-of-mass motion.
#pragma once

#include "formats/amber/mdin.hpp"
#include "model/run_parameters.hpp"

namespace tessera::amber {

// Empty if one is to be drawn.
std::optional<std::uint64_t> seed(const Mdin& mdin);

std::optional<ThermostatParameters> thermostat(const Mdin& mdin, std::size_t atoms, Messages& messages);

// After the time step has been set.
std::optional<BarostatParameters> barostat(const Mdin& mdin, const RunParameters& run, Messages& messages);

std::optional<MotionRemoval> motion_removal(const Mdin& mdin, std::size_t atoms);

}  // namespace tessera::amber
