// Which ranks run which simulation of a set.
#pragma once

#include <vector>

namespace tessera {

struct RankShare {
  int first = 0;
  int count = 1;

  [[nodiscard]] bool holds(int rank) const { return rank >= first && rank < first + count; }
  bool operator==(const RankShare&) const = default;
};

// Uses every rank, and keeps the busiest one's load low. With more ranks than simulations no two share one, and with
// fewer none has two. The costs are positive.
std::vector<RankShare> share_ranks(const std::vector<double>& costs, int ranks);

}  // namespace tessera
