// The mdp keys of LJ-PME, walls and the slab correction.
#pragma once

#include <optional>

#include "formats/gromacs/mdp.hpp"
#include "formats/gromacs/section.hpp"

namespace tessera {

std::optional<LongDispersion> long_dispersion(const Mdp& mdp);
std::optional<Walls> walls(const Mdp& mdp, const Box& box);
// The names of the walls' atom types, as if they were a line of the topology.
std::optional<TopologyLine> wall_types(const Mdp& mdp);
bool corrects_for_slab(const Mdp& mdp, const Box& box);

}  // namespace tessera
