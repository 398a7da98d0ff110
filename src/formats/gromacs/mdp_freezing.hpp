#pragma once

#include "formats/gromacs/index_groups.hpp"
#include "formats/gromacs/mdp.hpp"

namespace tessera {

// Applies freezegrps and freezedim, once the system is otherwise complete. Throws InputError.
void freeze_groups(const Mdp& mdp, IndexGroups& groups, System& system, State& state);

}  // namespace tessera
