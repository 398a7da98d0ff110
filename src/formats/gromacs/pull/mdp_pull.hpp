#pragma once

#include "formats/gromacs/index_groups.hpp"
#include "formats/gromacs/mdp.hpp"

namespace tessera {

// Adds the pull code to the other parameters, if it is on. It throws InputError, or leaves its faults with the mdp.
void add_pull(const Mdp& mdp, const System& system, const State& start, IndexGroups& groups, RunParameters& run,
              Messages& messages);

}  // namespace tessera
