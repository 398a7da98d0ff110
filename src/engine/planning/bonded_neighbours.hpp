#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "model/connectivity.hpp"

namespace tessera {

// Tells which of some pairs of atoms a short chain of links connects, in time linear in the atoms and the pairs.
class BondedNeighbours {
 public:
  // `asked` has, for each atom, the later atoms in question.
  BondedNeighbours(const std::vector<std::vector<Link>>& links, double reach, std::vector<std::vector<int>> asked);

  template <std::size_t N>
  [[nodiscard]] bool all_close(const std::array<int, N>& atoms) const {
    for (const int a : atoms) {
      for (const int b : atoms) {
        if (a < b && !std::ranges::binary_search(later_[a], b)) return false;
      }
    }
    return true;
  }

 private:
  std::vector<std::vector<int>> later_;
};

}  // namespace tessera
