// Which clusters may be near a given one. Both pair searches start from here.
#pragma once

#include <algorithm>

#include "model/clusters.hpp"

namespace tessera {

// The list is built with the outer radius at each search, and cut down to the inner one every few steps.
struct ListRadii {
  double inner = 0;
  double outer = 0;
};

// Positions wrap after four boxes, which leaves room for a list radius of this share of the box's least height.
inline constexpr double kMaxRadiusPerHeight = 0.9;

// How far each fractional coordinate can change over `distance`, in coarse units.
inline Vec3i coarse_reach(const Box& box, double distance) {
  const auto along = [&](int axis) { return static_cast<int>(distance / box.height(axis) * kCoarseBox) + 2; };
  return {along(0), along(1), along(2)};
}

// The box of a cell, which is within two boxes of this one. A division would cost more than a column's other work.
HOST_DEVICE inline int box_of(int cell, int cells) {
  return (cell >= 2 * cells ? 1 : 0) + (cell >= cells ? 1 : 0) - (cell < 0 ? 1 : 0) - (cell < -cells ? 1 : 0);
}

// The cells that come within `reach` of a cluster's atoms.
struct CellWindow {
  Vec3i first;
  Vec3i last;

  template <class P>
  HOST_DEVICE CellWindow(const Clusters<P>& clusters, int cluster, Vec3i reach) {
    const int base = cluster * kClusterSize;
    Vec3i low = clusters.grid.template offset<P>(clusters.particles[base].position);
    Vec3i high = low;
    for (int slot = base + 1; slot < base + kClusterSize && clusters.atoms[slot] != kFiller; ++slot) {
      const Vec3i offset = clusters.grid.template offset<P>(clusters.particles[slot].position);
      UNROLL for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], offset[axis]);
        high[axis] = std::max(high[axis], offset[axis]);
      }
    }
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      first[axis] = clusters.grid.cell(axis, std::int64_t{low[axis]} - reach[axis]);
      last[axis] = clusters.grid.cell(axis, std::int64_t{high[axis]} + reach[axis]);
    }
  }
};

// Calls visit(first slot and image, slot count) for the clusters of one column that lie in a window along z. It leaves
// out what comes before the slot `start`, unless that is negative.
template <class P, class Visit>
HOST_DEVICE void visit_column(const Clusters<P>& clusters, int zone, int x, int y, const CellWindow& window, int start,
                              Visit& visit) {
  const Vec3i cells = clusters.grid.cells;
  Vec3i boxes{box_of(x, cells.x), box_of(y, cells.y), start >= 0 ? 0 : box_of(window.first.z, cells.z)};
  const int* slots =
      clusters.cell_slots + clusters.grid.column(zone, x - boxes.x * cells.x, y - boxes.y * cells.y) * (cells.z + 1);
  for (; boxes.z * cells.z <= window.last.z; ++boxes.z) {
    const int floor = boxes.z * cells.z;
    const int begin = start >= 0 && boxes.z == 0 ? start : slots[std::max(window.first.z - floor, 0)];
    const int end = slots[std::min(window.last.z + 1 - floor, cells.z)];
    const int first = begin & -kClusterSize;
    if (begin < end) visit(SlotImage::of(first, boxes), ((end + kClusterSize - 1) & -kClusterSize) - first);
  }
}

// Visits each run of clusters that may be within `reach` of `cluster`, which must not be empty. Over all clusters and
// ranks, each pair of cluster images comes up once: home clusters take the half of their own zone that lies ahead,
// themselves included, and halo clusters take the lower zones.
template <class P, class Visit>
HOST_DEVICE void for_each_candidate_run(const Clusters<P>& clusters, int cluster, Vec3i reach, Visit visit) {
  const CellGrid& grid = clusters.grid;
  const CellWindow window(clusters, cluster, reach);
  const int own_slot = cluster * kClusterSize;
  const Vec3i own_offset = grid.template offset<P>(clusters.particles[own_slot].position);
  const int own_zone = clusters.zones[cluster];
  const int own_x = grid.in_zone(own_zone, 0, grid.cell(0, own_offset.x));
  const int own_y = grid.in_zone(own_zone, 1, grid.cell(1, own_offset.y));
  const bool home = own_zone == 0;

  for (int zone = 0; zone < std::max(own_zone, 1); ++zone) {
    if ((zone & own_zone) != 0) continue;
    const int last_x = grid.in_zone(zone, 0, window.last.x);
    const int last_y = grid.in_zone(zone, 1, window.last.y);
    for (int x = home ? own_x : grid.in_zone(zone, 0, window.first.x); x <= last_x; ++x) {
      const bool own_row = home && x == own_x;
      for (int y = own_row ? own_y : grid.in_zone(zone, 1, window.first.y); y <= last_y; ++y) {
        visit_column(clusters, zone, x, y, window, own_row && y == own_y ? own_slot : -1, visit);
      }
    }
  }
}

}  // namespace tessera
