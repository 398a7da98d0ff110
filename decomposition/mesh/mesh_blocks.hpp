// The geometry of a two-level mesh: each rank's block of the fine mesh.
#pragma once

#include "decomposition/domain_layout.hpp"

namespace tessera {

// A stray travels as its index in the mesh and its charge.
inline constexpr int kStraysPerRun = kPointsPerRun / 2;

// All are patches of the fine mesh, and lie within `block`.
struct MeshBlock {
  // What the domain's atoms touch until they have used up the pair list's buffer. Hardly any gets further.
  MeshPatch core;
  // What they can touch at all. Charges there but outside the core are strays.
  MeshPatch range;
  // The core and all within the local kernel's reach of it.
  MeshPatch needed;
  // It has a size that transforms well.
  MeshPatch block;
  // It holds the range, and its place in the block depends on the block's size alone.
  MeshPatch window;
  int stray_capacity;  // in points, and one or more whole runs

  bool operator==(const MeshBlock&) const = default;
};

// No atom may get further from its domain than `margin`.
std::vector<MeshBlock> mesh_blocks(const DomainLayout& layout, const MeshSetup& mesh, Vec3i reach, double margin);

// Where a patch starts within another that holds it.
Vec3i corner_within(const MeshPatch& outer, const MeshPatch& inner);

}  // namespace tessera
