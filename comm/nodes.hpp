#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "comm/world.hpp"

namespace tessera {

// Which of a simulation's ranks share a node.
struct Nodes {
  std::vector<int> of_rank;  // any numbers that tell them apart

  // All ranks call this. With `ranks_per_node`, each real node counts as several of that size.
  static Nodes of(const World& world, std::optional<int> ranks_per_node = {}) {
    const int part = ranks_per_node ? world.rank_on_node() / *ranks_per_node : 0;
    return {world.from_each(part * (1 << 20) + world.node().number)};
  }

  [[nodiscard]] bool are_near(int a, int b) const { return of_rank[a] == of_rank[b]; }
  [[nodiscard]] int count() const { return static_cast<int>(std::set(of_rank.begin(), of_rank.end()).size()); }
  [[nodiscard]] int ranks_beside(int rank) const {
    return static_cast<int>(std::ranges::count(of_rank, of_rank[rank]));
  }
};

}  // namespace tessera
