#pragma once

#include <algorithm>
#include <map>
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

  // The ranks of each node, in order.
  [[nodiscard]] std::vector<std::vector<int>> members() const {
    std::map<int, std::vector<int>> by_node;
    for (int rank = 0; rank < std::ssize(of_rank); ++rank) by_node[of_rank[rank]].push_back(rank);
    std::vector<std::vector<int>> lists;
    lists.reserve(by_node.size());
    for (const auto& [node, ranks] : by_node) lists.push_back(ranks);
    return lists;
  }

  [[nodiscard]] int ranks_beside(int rank) const {
    return static_cast<int>(std::ranges::count(of_rank, of_rank[rank]));
  }
};

}  // namespace tessera
