#pragma once

#include <algorithm>
#include <vector>

#include "physics/cmap.hpp"

namespace tessera {

// A system's CMAP grids in a backend's memory.
template <class B>
class CmapTables {
 public:
  CmapTables(const System& system, const NonbondedParameters& nonbonded) : context_{system, nonbonded, {}} {
    tables_.reserve(system.cmap_grids.size());
    for (const CmapGrid& grid : system.cmap_grids) {
      std::vector<Node> nodes;
      for (const std::array<double, 4>& node : cmap_nodes(grid)) std::ranges::copy(node, nodes.emplace_back().begin());
      context_.cmap_nodes.push_back(tables_.emplace_back(nodes).data());
    }
  }

  [[nodiscard]] const TermContext& context() const { return context_; }

 private:
  using Node = typename Cmap<typename B::Precision::Real>::Node;

  TermContext context_;
  std::vector<typename B::template Buffer<Node>> tables_;
};

}  // namespace tessera
