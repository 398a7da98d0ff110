#include "engine/integration/networks/network_graph.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace tessera {
namespace {

std::vector<std::vector<int>> constraints_by_place(const std::vector<Interaction<2, double>>& constraints,
                                                   std::size_t places) {
  std::vector<std::vector<int>> lists(places);
  for (int i = 0; i < std::ssize(constraints); ++i) {
    for (const int place : constraints[i].atoms) lists[place].push_back(i);
  }
  return lists;
}

// Walks a spanning tree and takes the smaller branches first, so that side chains lie beside their backbone atoms.
std::vector<int> compact_order(const NetworkGraph& graph) {
  const auto root = static_cast<int>(std::ranges::min_element(graph.atoms) - graph.atoms.begin());
  std::vector<std::vector<int>> branches(graph.size());
  std::vector<bool> seen(graph.size());
  std::vector<int> outwards{root};
  seen[root] = true;
  for (std::size_t next = 0; next < outwards.size(); ++next) {
    const int place = outwards[next];
    for (const int constraint : graph.constraints_of[place]) {
      const int other = graph.other_end(constraint, place);
      if (seen[other]) continue;
      seen[other] = true;
      branches[place].push_back(other);
      outwards.push_back(other);
    }
  }

  std::vector<int> sizes(graph.size(), 1);
  for (auto place = outwards.rbegin(); place != outwards.rend(); ++place) {
    for (const int branch : branches[*place]) sizes[*place] += sizes[branch];
    std::ranges::stable_sort(branches[*place], std::greater{}, [&](int branch) { return sizes[branch]; });
  }

  std::vector<int> order;
  for (std::vector<int> waiting{root}; !waiting.empty();) {
    order.push_back(waiting.back());
    waiting.pop_back();
    std::ranges::copy(branches[order.back()], std::back_inserter(waiting));
  }
  return order;
}

}  // namespace

NetworkGraph::NetworkGraph(const ConstrainedSet& network)
    : atoms(network.atoms),
      constraints(network.constraints),
      constraints_of(constraints_by_place(constraints, atoms.size())) {
  const std::vector<int> order = compact_order(*this);
  std::vector<int> new_places(order.size());
  for (int place = 0; place < size(); ++place) {
    atoms[place] = network.atoms[order[place]];
    new_places[order[place]] = place;
  }
  for (auto& constraint : constraints) {
    for (int& place : constraint.atoms) place = new_places[place];
    std::ranges::sort(constraint.atoms);
  }
  std::ranges::sort(constraints, {}, [](const auto& constraint) { return constraint.atoms; });
  constraints_of = constraints_by_place(constraints, atoms.size());
}

std::vector<int> NetworkGraph::surroundings(int first, int end, int depth, int most) const {
  std::vector<int> front(end - first);
  std::iota(front.begin(), front.end(), first);
  std::vector<int> found;
  std::unordered_set<int> known;
  for (int distance = 0; distance <= depth; ++distance) {
    for (const int place : std::exchange(front, {})) {
      for (const int constraint : constraints_of[place]) {
        if (!known.insert(constraint).second) continue;
        found.push_back(constraint);
        if (std::ssize(found) > most) return found;
        front.push_back(other_end(constraint, place));
      }
    }
  }
  return found;
}

// In the order of the tree, this needs no more colours than an atom has constraints, but for some rings.
std::vector<std::vector<int>> NetworkGraph::colours(const std::vector<int>& chosen) const {
  std::vector<std::vector<int>> lists;
  std::unordered_map<int, std::set<std::size_t>> taken;
  for (const int constraint : std::set(chosen.begin(), chosen.end())) {
    const auto [a, b] = constraints[constraint].atoms;
    std::size_t colour = 0;
    while (taken[a].contains(colour) || taken[b].contains(colour)) ++colour;
    taken[a].insert(colour);
    taken[b].insert(colour);
    if (colour == lists.size()) lists.emplace_back();
    lists[colour].push_back(constraint);
  }
  return lists;
}

}  // namespace tessera
