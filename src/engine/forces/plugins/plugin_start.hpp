// Starts a plugin on a rank, with what the root has found out for it. These throw InputError.
#pragma once

#include "comm/world.hpp"
#include "engine/forces/plugins/plugin.hpp"

namespace tessera {

const PluginNeeds& needs_of(const Inputs& inputs, int index);

Plugin start_plugin(const Inputs& inputs, int index, const World& world, bool on_gpu);

// From the run that -t names, or else zeros. It says which.
std::vector<double> starting_state(const Plugin& plugin, const Inputs& inputs, int index,
                                   std::vector<std::string>& notes, std::vector<std::string>& warnings);

}  // namespace tessera
