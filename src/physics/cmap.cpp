#include "physics/cmap.hpp"

namespace tessera {
namespace {

using GridNodes = std::vector<std::array<double, 4>>;

// Sets entry `to` of each node on a line to the slope of the periodic cubic spline through entry `from`.
void differentiate(GridNodes& nodes, int size, int first, int stride, int from, int to) {
  const auto at = [&](int i) -> auto& { return nodes[first + modulo(i, size) * stride]; };
  // A node's share in the slope falls by this factor with each step away from it.
  const double decay = std::numbers::sqrt3 - 2;
  constexpr int kReach = 28;
  for (int i = 0; i < size; ++i) {
    double weight = -3;
    for (int step = 1; step <= kReach; ++step)
      at(i)[to] += (weight *= decay) * (at(i + step)[from] - at(i - step)[from]);
  }
}

}  // namespace

GridNodes cmap_nodes(const CmapGrid& grid) {
  GridNodes nodes;
  for (const double energy : grid.energies) nodes.push_back({energy, 0, 0, 0});
  for (int column = 0; column < grid.size; ++column) differentiate(nodes, grid.size, column, grid.size, 0, 1);
  for (int row = 0; row < grid.size; ++row) {
    differentiate(nodes, grid.size, row * grid.size, 1, 0, 2);
    differentiate(nodes, grid.size, row * grid.size, 1, 1, 3);
  }
  return nodes;
}

}  // namespace tessera
