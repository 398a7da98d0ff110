#include "physics/mesh_levels.hpp"

#include <algorithm>
#include <cstdlib>

namespace tessera {
namespace {

template <int kOrder = kHighestCoarseOrder>
std::vector<double> spline_weights(int order, double fraction) {
  if constexpr (kOrder > kMinPmeOrder) {
    if (order < kOrder) return spline_weights<kOrder - 1>(order, fraction);
  }
  const Spline<double, kOrder> spline(fraction);
  return {spline.weights.begin(), spline.weights.end()};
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

SparseMatrix SparseMatrix::transposed() const {
  SparseMatrix result{columns, rows, entries};
  for (Entry& entry : result.entries) std::swap(entry.row, entry.column);
  return result;
}

AxisMatrices transposed(const AxisMatrices& matrices) {
  return {matrices[0].transposed(), matrices[1].transposed(), matrices[2].transposed()};
}

MeshSetup coarse_mesh(const MeshSetup& fine) {
  const CoarseLevel& level = fine.coarse_level.value();
  MeshSetup coarse = fine;
  coarse.coarse_level.reset();
  coarse.order = level.order;
  coarse.spacing *= level.ratio;
  coarse.splitting = level.splitting;
  for (int axis = 0; axis < 3; ++axis)
    coarse.points[axis] = next_fft_size(std::max(divide_up(fine.points[axis], level.ratio), 2 * kMinPmeOrder));
  // A coarse point can then hold all that its fine points can.
  coarse.largest_charge *= static_cast<double>(fine.size()) / coarse.size();
  return coarse;
}

InfluenceSetup coarse_influence(const MeshSetup& fine) {
  InfluenceSetup influence = influence_of(coarse_mesh(fine));
  // The charges have been smoothed by the fine mesh's splines too.
  auto deconvolution = influence.tables.begin();
  for (int axis = 0; axis < 3; ++axis) {
    const int points = influence.points[axis];
    for (int m = 0; m < points; ++m)
      *deconvolution++ *=
          spline_deconvolution(fine.order, static_cast<double>(std::min(m, points - m)) / fine.points[axis]);
  }
  // Ewald's sum has no term at k = 0, but the local kernel does. That matters with a net charge.
  influence.integral = -local_integral(fine);
  // The local kernel makes up all the difference between the two splittings.
  influence.ewald_damping.assign(deconvolution, influence.tables.end());
  influence.ewald_integral = -local_ewald_integral(fine);
  return influence;
}

AxisMatrices restriction(const MeshSetup& fine, const MeshPatch& patch) {
  const MeshSetup coarse = coarse_mesh(fine);
  AxisMatrices matrices;
  for (int axis = 0; axis < 3; ++axis) {
    SparseMatrix& matrix = matrices[axis] = {coarse.points[axis], patch.extent[axis], {}};
    for (int column = 0; column < matrix.columns; ++column) {
      const std::div_t place = std::div((patch.origin[axis] + column) * matrix.rows, fine.points[axis]);
      const std::vector<double> weights =
          spline_weights(coarse.order, static_cast<double>(place.rem) / fine.points[axis]);
      for (int i = 0; i < coarse.order; ++i)
        matrix.entries.push_back({(place.quot + i) % matrix.rows, column, weights[i]});
    }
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
    SparseMatrix& matrix = matrices[axis] = {half_spectrum(block)[axis], samples[axis], {}};
    // An influence function divides by the volume of the box, where the block's is meant.
    const double scale = static_cast<double>(points[axis]) / block[axis];
    for (int row = 0; row < matrix.rows; ++row) {
      for (int column = 0; column < matrix.columns; ++column) {
        const double turns = static_cast<double>(row) / block[axis] - static_cast<double>(column) / samples[axis];
        matrix.entries.push_back({row, column, scale * periodic_sinc(samples[axis], turns)});
      }
    }
  }
  return matrices;
}

}  // namespace tessera
