#pragma once

#include <array>
#include <map>
#include <utility>

#include "formats/gromacs/terms.hpp"
#include "model/system.hpp"

namespace tessera {

// Adds constraints and rigid waters to a molecule that has its atoms, and refuses those that conflict.
class RigidParts {
 public:
  explicit RigidParts(MoleculeType& molecule) : molecule_(molecule) {}

  void add_constraint(const TermLine& term);
  void add_water(std::array<int, 3> atoms, WaterGeometry geometry, const TopologyLine& line);

 private:
  enum class Rigidity { kFree, kConstrained, kSettled };

  void make_rigid(int atom, Rigidity how, const TopologyLine& line);

  MoleculeType& molecule_;
  std::map<int, Rigidity> rigidity_;
  std::map<std::pair<int, int>, double> lengths_;
};

}  // namespace tessera
