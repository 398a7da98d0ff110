#pragma once

#include <vector>

#include "comm/world.hpp"
#include "core/vec3.hpp"
#include "engine/forces/plugins/plugin.hpp"

namespace tessera {

// The host's copy of what a plugin reads and writes on one rank.
struct HostArrays {
  TesseraConditions conditions;
  std::vector<Vec3d> positions;
  std::vector<double> outputs;
  std::vector<Vec3d> forces{};
  std::vector<TesseraTally> tallies{};
};

// Every rank computes the force on all the chosen atoms in input order, and keeps the results for its own.
class HostMode {
 public:
  // After each search, with this rank's atoms.
  HostMode(const World& world, const std::vector<TesseraAtom>& own, std::vector<double> present_state);

  void compute(const Plugin& plugin, bool advances, bool energies, HostArrays& own);

  std::vector<double> state;

 private:
  const World& world_;
  std::vector<std::vector<TesseraAtom>> by_rank_;
  std::vector<TesseraAtom> atoms_;
};

}  // namespace tessera
