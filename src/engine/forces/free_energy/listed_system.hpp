// The few atoms and interactions that every rank computes. Atoms are given by their places in `global_numbers`.
#pragma once

#include <vector>

#include "model/system.hpp"

namespace tessera {

struct ChargeChange {
  int place;
  double start;
  double change;
};

struct ListedSystem {
  std::vector<int> global_numbers;
  std::vector<AtomEnds> ends;  // by place
  std::vector<PerturbedTerm> terms;
  std::vector<PerturbedPair> pairs;
  std::vector<std::array<int, 2>> exclusions;  // those of perturbed atoms, where a mesh may see both
  std::vector<ChargeChange> charges;           // those that change

  ListedSystem(const System& system, bool has_dispersion_mesh);
};

}  // namespace tessera
