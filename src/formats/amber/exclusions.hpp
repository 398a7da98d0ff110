// The exclusions that sander makes for itself, unless chngmask is 0.
#pragma once

#include "formats/amber/prmtop.hpp"
#include "formats/messages.hpp"

namespace tessera::amber {

// Excludes the ends of all bonds, angles and torsions, and nothing else. An extra point is excluded wherever its atom
// is. A CHAMBER file keeps its list.
void rebuild_exclusions(Prmtop& prmtop, Messages& messages);

}  // namespace tessera::amber
