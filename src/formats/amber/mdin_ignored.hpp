#pragma once

#include "formats/amber/mdin.hpp"

namespace tessera::amber {

// Lists what has no effect, and objects where the job would then lack something that the mdin asks for.
void report_ignored(const Mdin& mdin, const RunParameters& run, Messages& messages);

}  // namespace tessera::amber
