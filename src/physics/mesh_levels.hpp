// The two levels of a mesh: the smooth part of 1/r is split once more. What ends at the second radius is the local
// kernel, on the fine mesh. The rest is the coarse level: a sum over the mesh's longest waves. docs/physics.md has the
// method.
#pragma once

#include "physics/mesh_convolution.hpp"

namespace tessera {

struct AxisMatrix {
  int rows = 0;
  int columns = 0;
  std::vector<double> entries;  // column by column

  [[nodiscard]] AxisMatrix transposed() const;
};

// A linear map between two grids that acts on each axis by itself.
using AxisMatrices = std::array<AxisMatrix, 3>;

AxisMatrices transposed(const AxisMatrices& matrices);

// The following take a mesh that has a coarse level.

// Along each axis. The counts are odd, and the order is a Fourier transform's: 0, 1, ..., -2, -1 waves across the box.
Vec3i coarse_waves(const MeshSetup& fine);
InfluenceSetup coarse_influence(const MeshSetup& fine);
// From the points of a patch to the amplitudes of those waves, each a product of cos + sin along the three axes. Its
// transpose adds the waves up.
AxisMatrices wave_analysis(const MeshSetup& fine, const MeshPatch& patch);
// Each rank's rounding of the amplitudes adds noise to the field, whose square grows as this product. At the limit it
// is estimated at 0.05 kJ/mol/nm/e.
inline bool waves_fit_32_bits(double atoms, int ranks) { return atoms * ranks <= 0x1p29; }

// How many points the local kernel reaches along each axis.
Vec3i local_reach(const MeshSetup& fine, const Box& box);
// The local kernel's spectrum, at as few evenly spaced wave vectors as determine a kernel of that reach.
InfluenceSetup local_influence(const MeshSetup& fine, Vec3i reach);
// From those samples to the half spectrum of a periodic block of the mesh. Whatever the block's size, that is then the
// transform of one and the same kernel, which is exactly zero beyond its reach.
AxisMatrices spectrum_interpolation(Vec3i points, Vec3i samples, Vec3i block);

}  // namespace tessera
