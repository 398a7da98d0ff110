#include "decomposition/mesh/mesh_blocks.hpp"

#include <algorithm>

namespace tessera {
namespace {

// For lists so short-lived that they have next to no buffer.
constexpr double kLeastCoreMargin = 0.05;

// If all atoms of a liquid flew freely, their strays would fill about one point in 400 of the core's surface.
int stray_capacity(const MeshPatch& core, const MeshPatch& range) {
  constexpr int kSurfacePerStray = 16;
  constexpr int kLeastCapacity = 1024;
  int surface = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (core.extent[axis] < core.points[axis]) surface += 2 * (core.size() / core.extent[axis]);
  }
  const int capacity = std::min(std::max(surface / kSurfacePerStray, kLeastCapacity), range.size() - core.size());
  return kStraysPerRun * std::max(1, divide_up(capacity, kStraysPerRun));
}

}  // namespace

std::vector<MeshBlock> mesh_blocks(const DomainLayout& layout, const MeshSetup& mesh, Vec3i reach, double margin) {
  const double buffer = layout.list_radius - mesh.splitting.cutoff;
  const double core_margin = std::min(layout.overhang + buffer + kLeastCoreMargin, margin);
  std::vector<MeshBlock> blocks;
  for (int rank = 0; rank < layout.grid.size(); ++rank) {
    const std::array<MeshSpan, 3> core = layout.mesh_spans(mesh, rank, core_margin);
    std::array<MeshSpan, 3> range{}, needed{}, block{}, window{};
    for (int axis = 0; axis < 3; ++axis) {
      const int points = mesh.points[axis];
      const int straying = static_cast<int>(std::ceil((margin - core_margin) * points / layout.cell_box.height(axis)));
      const int padding = std::max(reach[axis], straying);
      const int size = next_fft_size(core[axis].count + 2 * padding);
      range[axis] = core[axis].grown(straying);
      needed[axis] = core[axis].grown(reach[axis]);
      block[axis] = {core[axis].first - (size - core[axis].count) / 2, size};
      window[axis] = size < points ? block[axis].grown(straying - padding) : block[axis];
    }
    const auto patch = [&](const std::array<MeshSpan, 3>& spans) { return patch_of(mesh.points, spans); };
    blocks.push_back({patch(core), patch(range), patch(needed), patch(block), patch(window),
                      stray_capacity(patch(core), patch(range))});
  }
  return blocks;
}

Vec3i corner_within(const MeshPatch& outer, const MeshPatch& inner) {
  Vec3i corner;
  for (int axis = 0; axis < 3; ++axis)
    corner[axis] = modulo(inner.origin[axis] - outer.origin[axis], outer.points[axis]);
  return corner;
}

}  // namespace tessera
