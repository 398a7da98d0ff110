#pragma once

#include "engine/output/series.hpp"

namespace tessera {

// PREFIX.dhdl.xvg, if the inputs ask for free energy. Analysis tools parse its legends, so they are GROMACS's.
std::vector<Series> dhdl_series(const Inputs& inputs);

}  // namespace tessera
