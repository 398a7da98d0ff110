#include "decomposition/domain_layout.hpp"

#include <algorithm>
#include <limits>

#include "physics/cluster_search.hpp"

namespace tessera {
namespace {

// How many slices further on an atom may lie that is within `span` of some slice.
int slices_in_reach(const Slices& slices, int axis, int span) {
  int depth = 0;
  for (int slice = 0; slice < slices.grid.shape[axis]; ++slice) {
    while (slices.start(axis, slice + depth) - slices.start(axis, slice) <= span) ++depth;
  }
  return slices.grid.shape[axis] > 1 ? depth : 0;
}

HaloDirection halo_direction(const Slices& planes, Vec3i cell, Vec3i offset, Vec3i reach) {
  const DomainGrid grid = planes.grid;
  HaloDirection direction{};
  Vec3i receiver;
  Vec3i sender;
  for (int axis = 0; axis < 3; ++axis) {
    const int slices = grid.shape[axis];
    const int behind = cell[axis] - offset[axis];
    receiver[axis] = modulo(behind, slices);
    sender[axis] = modulo(cell[axis] + offset[axis], slices);
    direction.boxes[axis] = -divide_down(behind, slices);
    direction.limit[axis] = std::numeric_limits<int>::max();
    if (offset[axis] == 0) continue;
    direction.zone |= 1 << axis;
    direction.limit[axis] = static_cast<int>(std::max(planes.start(axis, behind + 1) + reach[axis], -kCoarseBox));
  }
  direction.send_to = grid.rank_of(receiver);
  direction.receive_from = grid.rank_of(sender);
  return direction;
}

}  // namespace

Vec3i DomainLayout::halo_depth() const {
  // The receiver's atoms overhang towards the sender, and the sender's towards the receiver.
  const Vec3i span = coarse_reach(box, list_radius + 2 * overhang);
  return {slices_in_reach(slices, 0, span.x), slices_in_reach(slices, 1, span.y), slices_in_reach(slices, 2, span.z)};
}

std::vector<HaloDirection> DomainLayout::halo_directions(int rank) const {
  if (rank >= grid.size()) return {};
  const Vec3i depth = halo_depth();
  const Vec3i reach = coarse_reach(box, list_radius + overhang);
  std::vector<HaloDirection> directions;
  for (int x = 0; x <= depth.x; ++x) {
    for (int y = 0; y <= depth.y; ++y) {
      for (int z = 0; z <= depth.z; ++z) {
        if (x + y + z > 0) directions.push_back(halo_direction(slices, grid.cell_of(rank), {x, y, z}, reach));
      }
    }
  }
  return directions;
}

CellGrid DomainLayout::cell_grid(int rank) const {
  // Columns this wide make clusters cubic. The second bound keeps a nearly empty box from having more cells than atoms.
  const double width = std::max(std::cbrt(kClusterSize / density), std::cbrt(cell_box.volume() / atom_count));
  const Vec3i reach = coarse_reach(cell_box, list_radius + overhang);
  const Vec3i cell = grid.cell_of(rank % grid.size());

  CellGrid cells;
  for (int axis = 0; axis < 3; ++axis) {
    const double share =
        static_cast<double>(slices.start(axis, cell[axis] + 1) - slices.start(axis, cell[axis])) / kCoarseBox;
    const double edge = axis == 2 ? width / 2 : width;
    cells.origin[axis] = static_cast<int>(slices.start(axis, cell[axis]));
    cells.home_cells[axis] = std::max(1, round_to<int>(share * norm(cell_box.vectors[axis]) / edge));
    cells.cells[axis] = cells.home_cells[axis];
    cells.cells_per_box[axis] = round_to<int>(cells.cells[axis] / share);
    cells.periodic[axis] = grid.shape[axis] == 1;
    if (cells.periodic[axis]) continue;
    cells.cells[axis] +=
        std::max(1, round_to<int>(static_cast<double>(reach[axis]) * cells.cells_per_box[axis] / kCoarseBox));
    cells.zones += 1 << axis;
  }
  return cells;
}

MeshPatch patch_of(Vec3i points, const std::array<MeshSpan, 3>& spans) {
  MeshPatch patch{points, {}, points};
  for (int axis = 0; axis < 3; ++axis) {
    if (spans[axis].count >= points[axis]) continue;
    patch.origin[axis] = modulo(spans[axis].first, points[axis]);
    patch.extent[axis] = spans[axis].count;
  }
  return patch;
}

std::array<MeshSpan, 3> DomainLayout::mesh_spans(const MeshSetup& mesh, int rank, double margin) const {
  std::array<MeshSpan, 3> spans{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto point = [&](int slice, double shift) {
      const double fraction = static_cast<double>(slices.start(axis, slice)) / kCoarseBox + shift / box.height(axis);
      return static_cast<int>(std::floor(fraction * mesh.points[axis]));
    };
    const int slice = grid.cell_of(rank)[axis];
    const int first = point(slice, -margin);
    spans[axis] = {first, point(slice + 1, margin) + mesh.order - first};
  }
  return spans;
}

std::vector<MeshPatch> DomainLayout::mesh_patches(const MeshSetup& mesh, double margin) const {
  std::vector<MeshPatch> patches;
  for (int rank = 0; rank < grid.size(); ++rank) {
    std::array<MeshSpan, 3> spans = mesh_spans(mesh, rank, margin);
    for (MeshSpan& span : spans) span.count += span.count % 2;
    patches.push_back(patch_of(mesh.points, spans));
  }
  return patches;
}

}  // namespace tessera
