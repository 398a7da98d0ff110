#include "engine/sets/rank_shares.hpp"

#include <algorithm>
#include <numeric>

namespace tessera {
namespace {

// The dearest first, each to the rank that has least so far.
std::vector<RankShare> pack(const std::vector<double>& costs, int ranks) {
  std::vector<int> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int a, int b) { return costs[a] > costs[b]; });
  std::vector<RankShare> shares(costs.size());
  std::vector<double> loads(ranks);
  for (const int member : order) {
    const auto least = std::ranges::min_element(loads);
    *least += costs[member];
    shares[member].first = static_cast<int>(least - loads.begin());
  }
  return shares;
}

// Each further rank goes to the simulation that would take longest.
std::vector<RankShare> divide(const std::vector<double>& costs, int ranks) {
  std::vector<RankShare> shares(costs.size());
  std::vector<double> loads = costs;
  for (int spare = ranks - static_cast<int>(costs.size()); spare > 0; --spare) {
    const auto member = std::ranges::max_element(loads) - loads.begin();
    loads[member] = costs[member] / ++shares[member].count;
  }
  for (std::size_t i = 1; i < shares.size(); ++i) shares[i].first = shares[i - 1].first + shares[i - 1].count;
  return shares;
}

}  // namespace

std::vector<RankShare> share_ranks(const std::vector<double>& costs, int ranks) {
  return std::ssize(costs) > ranks ? pack(costs, ranks) : divide(costs, ranks);
}

}  // namespace tessera
