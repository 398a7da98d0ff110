#pragma once

#include <array>
#include <vector>

#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

// The system's restrained pairs, gathered into restraints. Each copy of a molecule has its own.
struct RestraintList {
  struct Restraint {
    FlatWell well;
    int first_pair;
    int end_pair;
    bool shares_force_equally;
  };

  std::vector<int> atoms;                 // their global numbers, sorted
  std::vector<std::array<int, 2>> pairs;  // by their places among those
  std::vector<Restraint> restraints;

  RestraintList(const System& system, const DistanceRestraining& settings);
};

}  // namespace tessera
