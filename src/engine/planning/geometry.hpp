// What the plan needs to know about the starting configuration.
#pragma once

#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// How much of each height of the box the atoms fill.
Vec3d occupied_heights(const Box& box, const std::vector<Vec3d>& positions);

// How far an atom can get from its bundle's anchor.
double bundle_radius(const System& system, const State& state, const Box& box);

// Replaces the sites' positions as given, and stops them.
void build_virtual_sites(const System& system, const Box& box, State& state);

}  // namespace tessera
