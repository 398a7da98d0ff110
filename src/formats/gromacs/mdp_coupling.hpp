// The keys of an .mdp file that act on the motion of groups and of the box. These functions throw InputError.
#pragma once

#include <optional>

#include "formats/gromacs/index_groups.hpp"
#include "formats/gromacs/mdp.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

GroupNames named_groups(const Mdp& mdp, std::string_view key);

std::optional<ThermostatParameters> thermostat(const Mdp& mdp, IndexGroups& groups, Messages& messages);

std::optional<BarostatParameters> barostat(const Mdp& mdp, const std::optional<ThermostatParameters>& thermostat,
                                           Messages& messages);

std::optional<MotionRemoval> motion_removal(const Mdp& mdp, IndexGroups& groups, Messages& messages);

}  // namespace tessera
