#pragma once

#include "formats/gromacs/mdp.hpp"

namespace tessera {

// If the parameters ask for free energy, this checks them against the system, and puts that in its starting state.
void start_free_energy(const Mdp& mdp, Inputs& inputs, Messages& messages);

}  // namespace tessera
