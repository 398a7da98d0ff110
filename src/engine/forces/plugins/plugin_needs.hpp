#pragma once

#include "formats/inputs.hpp"

namespace tessera {

// On the root, before the inputs are shared: adds the plugins' outputs and selections, and their states at the end of
// the run that -t names. Throws InputError.
void add_plugin_needs(const InputFiles& files, Inputs& inputs);

}  // namespace tessera
