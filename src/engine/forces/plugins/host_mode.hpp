#pragma once

#include <vector>

#include "comm/world.hpp"
#include "core/vec3.hpp"
#include "engine/forces/plugins/plugin.hpp"

namespace tessera {

// The host's copy of what a plugin reads and writes on one rank.
struct HostArrays {
  TesseraConditions conditions;
  std::vector<TesseraAtom> atoms;
  std::vector<Vec3d> positions;
  std::vector<double> state;
  std::vector<Vec3d> forces;
  std::vector<TesseraTally> tallies;
};

// Every rank computes the force on all the chosen atoms in input order, and keeps the results for its own.
void compute_in_host_mode(const World& world, const Plugin& plugin, bool advances, bool energies, HostArrays& own);

}  // namespace tessera
