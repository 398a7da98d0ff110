#include "physics/mesh_levels.hpp"

#include <algorithm>

namespace tessera {
namespace {

template <class Entry>
AxisMatrix matrix_of(int rows, int columns, Entry entry) {
  AxisMatrix matrix{rows, columns, {}};
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) matrix.entries.push_back(entry(row, column));
  }
  return matrix;
}

// Of the local kernel over space.
double local_integral(const MeshSetup& fine) {
  return fine.coarse_level.value().splitting.short_range_integral() - fine.splitting.short_range_integral();
}

// The same, if the mesh as a whole took Ewald's smooth part.
double local_ewald_integral(const MeshSetup& fine) {
  return fine.coarse_level.value().splitting.short_range_integral() - kPi / square(fine.ewald_beta);
}

// The sum of the waves that an even number of samples resolve, over that number. The shortest has no sign, and counts
// half for each.
double periodic_sinc(int samples, double turns) {
  const double sine = std::sin(kPi * turns);
  return std::abs(sine) < 1e-12 ? 1 : std::sin(kPi * samples * turns) * std::cos(kPi * turns) / (samples * sine);
}

}  // namespace

AxisMatrix AxisMatrix::transposed() const {
  return matrix_of(columns, rows, [&](int column, int row) { return entries[column * rows + row]; });
}

AxisMatrices transposed(const AxisMatrices& matrices) {
  return {matrices[0].transposed(), matrices[1].transposed(), matrices[2].transposed()};
}

Vec3i coarse_waves(const MeshSetup& fine) {
  Vec3i waves;
  for (int axis = 0; axis < 3; ++axis)
    waves[axis] = static_cast<int>(std::ceil(fine.points[axis] / fine.coarse_level.value().ratio)) | 1;
  return waves;
}

InfluenceSetup coarse_influence(const MeshSetup& fine) {
  MeshSetup coarse = fine;
  coarse.points = coarse_waves(fine);
  coarse.spacing *= fine.coarse_level.value().ratio;
  coarse.splitting = fine.coarse_level.value().splitting;
  InfluenceSetup influence = influence_of(coarse);
  // Only the fine mesh's splines have smoothed the charges.
  auto deconvolution = influence.tables.begin();
  for (int axis = 0; axis < 3; ++axis) {
    const int waves = coarse.points[axis];
    for (int m = 0; m < waves; ++m)
      *deconvolution++ =
          spline_deconvolution(fine.order, static_cast<double>(std::min(m, waves - m)) / fine.points[axis]);
  }
  // Ewald's sum has no term at k = 0, but the local kernel does. That matters with a net charge.
  influence.integral = -local_integral(fine);
  // The local kernel makes up all the difference between the two splittings.
  influence.ewald_damping.assign(deconvolution, influence.tables.end());
  influence.ewald_integral = -local_ewald_integral(fine);
  return influence;
}

AxisMatrices wave_analysis(const MeshSetup& fine, const MeshPatch& patch) {
  const Vec3i waves = coarse_waves(fine);
  AxisMatrices matrices;
  for (int axis = 0; axis < 3; ++axis) {
    const int points = fine.points[axis];
    std::vector<double> period(points);
    for (int i = 0; i < points; ++i) period[i] = std::cos(2 * kPi * i / points) + std::sin(2 * kPi * i / points);
    matrices[axis] = matrix_of(waves[axis], patch.extent[axis], [&](int row, int column) {
      const int wave = 2 * row > waves[axis] ? row - waves[axis] : row;
      return period[modulo(wave * (patch.origin[axis] + column), points)];
    });
  }
  return matrices;
}

Vec3i local_reach(const MeshSetup& fine, const Box& box) {
  Vec3i reach;
  for (int axis = 0; axis < 3; ++axis)
    reach[axis] = round_to<int>(fine.coarse_level.value().splitting.cutoff * fine.points[axis] / box.height(axis));
  return reach;
}

InfluenceSetup local_influence(const MeshSetup& fine, Vec3i reach) {
  MeshSetup sampled = fine;
  for (int axis = 0; axis < 3; ++axis) sampled.points[axis] = std::min(2 * reach[axis], fine.points[axis]);
  InfluenceSetup influence = influence_of(sampled);
  for (int axis = 0; axis < 3; ++axis)
    influence.waves_per_step[axis] = static_cast<double>(fine.points[axis]) / sampled.points[axis];
  influence.integral = local_integral(fine);
  influence.ewald_integral = local_ewald_integral(fine);

  const Splitting& wider = fine.coarse_level.value().splitting;
  const double step = wider.cutoff / fine.splitting.cutoff / kDampingNodesPerUnit;
  auto damping = influence.tables.begin() + sampled.points.x + sampled.points.y + sampled.points.z;
  for (int node = 0; damping != influence.tables.end(); ++node) {
    const auto [value, slope] = wider.damping(node * step);
    *damping++ -= value;
    *damping++ -= slope * step;
    influence.ewald_damping[2 * node] -= value;
    influence.ewald_damping[2 * node + 1] -= slope * step;
  }
  return influence;
}

AxisMatrices spectrum_interpolation(Vec3i points, Vec3i samples, Vec3i block) {
  AxisMatrices matrices;
  for (int axis = 0; axis < 3; ++axis) {
    // An influence function divides by the volume of the box, where the block's is meant.
    const double scale = static_cast<double>(points[axis]) / block[axis];
    matrices[axis] = matrix_of(half_spectrum(block)[axis], samples[axis], [&](int row, int column) {
      const double turns = static_cast<double>(row) / block[axis] - static_cast<double>(column) / samples[axis];
      return scale * periodic_sinc(samples[axis], turns);
    });
  }
  return matrices;
}

}  // namespace tessera
