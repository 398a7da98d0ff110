// The restraints of &rst records, which nmropt=1 or jar=1 switches on.
#pragma once

#include "formats/amber/mdin.hpp"
#include "formats/amber/prmtop.hpp"
#include "formats/messages.hpp"

namespace tessera::amber {

// From the DISANG file, or else from the mdin itself. Constant wells between atoms become bonded terms, and the others
// pull coordinates. `inputs` has the rest already. It throws InputError, or leaves its faults with the mdin.
void add_nmr_restraints(const Mdin& mdin, const Prmtop& prmtop, Inputs& inputs, Messages& messages);

// For iwrap: pairs of atoms that tie together all that a pull coordinate has.
std::vector<std::array<int, 2>> ties_of(const Pull& pull);

}  // namespace tessera::amber
