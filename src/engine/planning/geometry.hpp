// What the plan needs to know about the starting configuration.
#pragma once

#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// Atoms per nm^3 around the average atom, which exceeds the mean density in a partly empty box.
double local_density(const Box& box, const std::vector<Vec3d>& positions);

// How much of each height of the box the atoms fill.
Vec3d occupied_heights(const Box& box, const std::vector<Vec3d>& positions);

// How far an atom can get from its bundle's anchor.
double bundle_radius(const System& system, const State& state, const Box& box);

// How far apart two atoms in vacuum may get.
double vacuum_span(const std::vector<Vec3d>& positions);

// Replaces the sites' positions as given, and stops them.
void build_virtual_sites(const System& system, const Box& box, State& state);

}  // namespace tessera
