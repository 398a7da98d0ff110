#pragma once

#include "formats/inputs.hpp"
#include "formats/messages.hpp"

namespace tessera {

// From a run input file of GROMACS 2022 to 2026. grompp has checked it, so no check objects. Throws InputError.
Inputs read_tpr(const InputFiles& files, Purpose purpose, Messages& messages);

}  // namespace tessera
