#include "engine/planning/mesh_level_choice.hpp"

#include <algorithm>
#include <limits>

#include "engine/planning/mesh_error.hpp"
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

// In points of a block, for one of as many ranks as two levels are meant for.
double cost(const MeshSetup& mesh, const CoarseLevel& level) {
  constexpr double kTypicalRanks = 32;
  constexpr double kCoreMargins = 12;
  constexpr double kPerOrder = 0.02;     // restricting and prolonging
  constexpr double kPerCoarsePoint = 3;  // it is summed over all ranks
  const double points = mesh.size();
  const double edge = std::cbrt(points / kTypicalRanks) + kCoreMargins + 2 * level.splitting.cutoff / mesh.spacing;
  return std::pow(edge, 3) * (1 + kPerOrder * level.order) + kPerCoarsePoint * points / std::pow(level.ratio, 3);
}

}  // namespace

CoarseLevel choose_coarse_level(const MeshSetup& mesh, double allowed_error) {
  CoarseLevel best;
  double least_cost = std::numeric_limits<double>::infinity();
  for (const int order : {kMaxPmeOrder, kHighestCoarseOrder}) {
    const SplittingTuner tuner(1, order, kHighestSplitDegree);
    for (const int ratio : {3, 4, 5, 6, 8}) {
      const CoarseLevel level{ratio, order,
                              shortest_splitting(tuner, ratio * mesh.spacing, mesh.splitting.cutoff, allowed_error)};
      if (cost(mesh, level) >= least_cost) continue;
      least_cost = cost(mesh, level);
      best = level;
    }
  }
  return best;
}

}  // namespace tessera
