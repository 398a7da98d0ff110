// From AMBER's files to the model.
#pragma once

#include "formats/amber/mdin.hpp"
#include "formats/amber/prmtop.hpp"
#include "formats/inputs.hpp"
#include "formats/messages.hpp"

namespace tessera::amber {

// Both throw InputError, with all of the mdin's faults.
Inputs read_amber(const InputFiles& files, Purpose purpose, Messages& messages);

// The same, once the three main files are read.
Inputs interpret(const Mdin& mdin, Prmtop prmtop, const Restart& restart, const InputFiles& files, Messages& messages);

}  // namespace tessera::amber
