// How many atoms an atom has around it, in atoms per nm^3.
#pragma once

#include <vector>

#include "core/box.hpp"
#include "model/system.hpp"

namespace tessera {

// Around the average atom and at the scale of a cut-off, which exceeds the mean density in a partly empty box.
double local_density(const Box& box, const std::vector<Vec3d>& positions);

// Those that a run may meet. A full box keeps its local density; with room to spare, the atoms may condense or
// evaporate.
std::vector<double> possible_densities(const System& system, const Box& box, double local);

}  // namespace tessera
