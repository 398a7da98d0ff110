#pragma once

#include <vector>

#include "model/connectivity.hpp"

namespace tessera {

// A network, with its atoms in an order in which any run of them is compact.
struct NetworkGraph {
  std::vector<int> atoms;
  std::vector<Interaction<2, double>> constraints;  // between places in `atoms`
  std::vector<std::vector<int>> constraints_of;     // by place

  explicit NetworkGraph(const ConstrainedSet& network);

  [[nodiscard]] int size() const { return static_cast<int>(atoms.size()); }
  [[nodiscard]] int other_end(int constraint, int place) const {
    return constraints[constraint].atoms[0] + constraints[constraint].atoms[1] - place;
  }

  // The constraints on a run of atoms, and then ever more distant ones up to `depth` bonds further out. It stops at
  // `most` and one more.
  [[nodiscard]] std::vector<int> surroundings(int first, int end, int depth, int most) const;

  // Splits these constraints into few lists, in none of which an atom occurs twice.
  [[nodiscard]] std::vector<std::vector<int>> colours(const std::vector<int>& chosen) const;
};

}  // namespace tessera
