#include "engine/planning/mesh_level_choice.hpp"

#include <algorithm>
#include <limits>

#include "engine/planning/kernel_costs.hpp"
#include "engine/planning/mesh_error.hpp"
#include "engine/planning/step_cost.hpp"
#include "physics/mesh_levels.hpp"

namespace tessera {
namespace {

// The tuner is for a radius of 1. At the same spacing per radius, the error goes with the radius's inverse square root.
Splitting shortest_splitting(const SplittingTuner& tuner, double spacing, double least_radius, double allowed_error) {
  const auto tuned = [&](double radius) { return tuner.tune(spacing / radius, &MeshError::uncorrelated); };
  double too_short = std::max(least_radius, 2 * spacing);
  double long_enough = std::max(too_short, 32 * spacing);
  while (long_enough > 1.01 * too_short) {
    const double middle = std::sqrt(long_enough * too_short);
    (tuned(middle).error.uncorrelated <= allowed_error * std::sqrt(middle) ? long_enough : too_short) = middle;
  }
  return {long_enough, tuned(long_enough).splitting.weights};
}

// With as many ranks as two levels are meant for, so that the forces do not depend on the number that there are.
double typical_time(MeshSetup mesh, const Box& box, const CoarseLevel& level) {
  constexpr int kRanks = 32;
  constexpr int kNodes = 4;
  mesh.coarse_level = level;
  const Workload workload{box,
                          {box.height(0), box.height(1), box.height(2)},
                          cost::kWaterDensity * box.volume(),
                          cost::kWaterDensity,
                          mesh.splitting.cutoff,
                          mesh};
  return step_time(workload, grid_with_least_halo(workload, kRanks), PmePlacement::kTwoLevels, kNodes);
}

}  // namespace

CoarseLevel choose_coarse_level(const MeshSetup& mesh, const Box& box, double allowed_error) {
  CoarseLevel best;
  double least_time = std::numeric_limits<double>::infinity();
  const SplittingTuner tuner(1, std::nullopt, kHighestSplitDegree);
  for (const double ratio : {2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0}) {
    const CoarseLevel level{ratio,
                            shortest_splitting(tuner, ratio * mesh.spacing, mesh.splitting.cutoff, allowed_error)};
    const double time = typical_time(mesh, box, level);
    if (time >= least_time) continue;
    least_time = time;
    best = level;
  }
  return best;
}

}  // namespace tessera
