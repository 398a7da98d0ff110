#pragma once

#include "formats/gromacs/topology.hpp"
#include "formats/gromacs/tpr/contents.hpp"

namespace tessera::tpr {

// As from a topology's text, but without the graph of its bonds. Throws InputError.
tessera::Topology interpret(const Topology& topology, bool perturbs, const Location& file);

}  // namespace tessera::tpr
