// What the values of an .mdp file mean for the model. Faults are thrown as InputError, or added to the file's.
#pragma once

#include "core/box.hpp"
#include "formats/gromacs/index_groups.hpp"
#include "formats/gromacs/mdp.hpp"
#include "formats/gromacs/topology.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

TopologyOptions topology_options(const Mdp& mdp);

RunParameters run_parameters(const Mdp& mdp, const Box& box, IndexGroups& groups, Messages& messages);

}  // namespace tessera
