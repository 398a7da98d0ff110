#pragma once

#include "formats/amber/mdin.hpp"
#include "formats/amber/prmtop.hpp"

namespace tessera::amber {

// With ibelly = 1, freezes all atoms outside the belly, once the system is otherwise complete. Throws InputError.
void freeze_around_belly(const Mdin& mdin, const Prmtop& prmtop, Inputs& inputs, Messages& messages);

}  // namespace tessera::amber
