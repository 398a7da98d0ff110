#pragma once

#include "formats/gromacs/mdp.hpp"

namespace tessera {

// Gives a barostat of a known kind what pcoupltype, ref-p and compressibility say. Throws InputError.
void set_box_directions(const Mdp& mdp, BarostatParameters& barostat);

}  // namespace tessera
