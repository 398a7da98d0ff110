// The two levels of a mesh: the smooth part of 1/r is split once more. What ends at the second radius is the local
// kernel, on the fine mesh. The rest lives on a coarse mesh. docs/physics.md has the method.
#pragma once

#include "physics/mesh_convolution.hpp"

namespace tessera {

inline constexpr int kHighestCoarseOrder = 12;

// Only the entries that are not zero.
struct SparseMatrix {
  struct Entry {
    int row;
    int column;
    double weight;
  };

  int rows = 0;
  int columns = 0;
  std::vector<Entry> entries;

  [[nodiscard]] SparseMatrix transposed() const;
};

// A linear map between two grids that acts on each axis by itself.
using AxisMatrices = std::array<SparseMatrix, 3>;

AxisMatrices transposed(const AxisMatrices& matrices);

// The following take a mesh that has a coarse level.

MeshSetup coarse_mesh(const MeshSetup& fine);
InfluenceSetup coarse_influence(const MeshSetup& fine);
// Spreads the points of a patch on the coarse mesh, as if they were atoms. Its transpose gathers the potential.
AxisMatrices restriction(const MeshSetup& fine, const MeshPatch& patch);

// How many points the local kernel reaches along each axis.
Vec3i local_reach(const MeshSetup& fine, const Box& box);
// The local kernel's spectrum, at as few evenly spaced wave vectors as determine a kernel of that reach.
InfluenceSetup local_influence(const MeshSetup& fine, Vec3i reach);
// From those samples to the half spectrum of a periodic block of the mesh. Whatever the block's size, that is then the
// transform of one and the same kernel, which is exactly zero beyond its reach.
AxisMatrices spectrum_interpolation(Vec3i points, Vec3i samples, Vec3i block);

}  // namespace tessera
