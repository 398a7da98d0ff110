#include "engine/planning/mesh_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "engine/planning/kernel_costs.hpp"
#include "engine/planning/mesh_error.hpp"
#include "engine/planning/mesh_level_choice.hpp"

namespace tessera {
namespace {

constexpr double kMaxPointsPerAxis = 4096;
constexpr double kMaxPoints = 1 << 30;

// Measured errors follow the estimates to within this factor.
constexpr double kErrorMargin = 0.9;
// Errors add in squares, so a coarse level with this share just fits into that margin.
constexpr double kCoarseErrorShare = 0.42;
// About 1e-7 of a typical force, which is as far as the estimates and the tables are good.
constexpr double kLeastError = 3e-7;

void check_size(const PmeParameters& pme, Vec3d points) {
  if (std::max({points.x, points.y, points.z}) <= kMaxPointsPerAxis && product(points) <= kMaxPoints) return;
  throw InputError(
      pme.grid_given_at,
      fmt::format("a PME grid of {:.0f} x {:.0f} x {:.0f} points is over the limit of {:g} along an axis and "
                  "2^30 in all; use a wider spacing",
                  points.x, points.y, points.z, kMaxPointsPerAxis));
}

Vec3d lengths(const Box& box) { return {norm(box.vectors[0]), norm(box.vectors[1]), norm(box.vectors[2])}; }

// The geometric mean over the axes, on the grid that the file's own engine would take.
double requested_spacing(const PmeParameters& pme, const Box& box) {
  Vec3d points = 1 / pme.spacing * lengths(box);
  for (int axis = 0; axis < 3; ++axis) points[axis] = pme.points[axis] > 0 ? pme.points[axis] : std::ceil(points[axis]);
  check_size(pme, points);
  for (int axis = 0; axis < 3; ++axis) points[axis] = next_fft_size(static_cast<int>(points[axis]));
  return std::cbrt(product(lengths(box)) / product(points));
}

template <class Suffices>
double widest_spacing_that(double cutoff, Suffices suffices) {
  double fine_enough = cutoff / 200;
  double too_wide = cutoff / 2;
  while (too_wide > 1.002 * fine_enough) {
    const double middle = std::sqrt(fine_enough * too_wide);
    (suffices(middle) ? fine_enough : too_wide) = middle;
  }
  return fine_enough;
}

double widest_spacing(const SplittingTuner& tuner, double cutoff, MeshError requested) {
  const auto within = [](double error, double bound) { return error <= std::max(kErrorMargin * bound, kLeastError); };
  return widest_spacing_that(cutoff, [&](double spacing) {
    const MeshError error = tuner.tune(spacing).error;
    return within(error.polar, requested.polar) && within(error.uncorrelated, requested.uncorrelated);
  });
}

// Of the mesh's own function, or of Ewald's.
PotentialError::Samples dispersion_damping(const DispersionSplitting& splitting, bool of_ewald) {
  const DispersionTransform transform(splitting);
  return PotentialError::sample(
      [&](double x) { return transform.as_damping(of_ewald ? transform.ewald(x) : transform.own(x), x)[0]; });
}

// For each atom of a liquid.
double mesh_cost(int order, int degree, double spacing, double cutoff) {
  return cost::interpolation(1, order) + cost::transform(1 / (cost::kWaterDensity * std::pow(spacing, 3))) +
         cost::ListedAtoms{1, cost::kWaterDensity}.splitting(cutoff, degree);
}

}  // namespace

MeshSetup choose_mesh(const System& system, const RunParameters& parameters, const Box& box, const RankLayout& layout) {
  const NonbondedParameters& nonbonded = parameters.nonbonded;
  const MeshError requested =
      conventional_pme_error(nonbonded, parameters.pme.order, requested_spacing(parameters.pme, box));

  MeshSetup mesh;
  double least_cost = std::numeric_limits<double>::infinity();
  for (int order = kMinPmeOrder; order <= kMaxPmeOrder; ++order) {
    for (const int degree : {kUsualSplitDegree, kHighestSplitDegree}) {
      if (mesh_cost(order, degree, nonbonded.cutoff / 2, nonbonded.cutoff) > least_cost) continue;
      const SplittingTuner tuner(nonbonded.cutoff, order, degree);
      const double spacing = widest_spacing(tuner, nonbonded.cutoff, requested);
      if (mesh_cost(order, degree, spacing, nonbonded.cutoff) > least_cost) continue;
      least_cost = mesh_cost(order, degree, spacing, nonbonded.cutoff);
      mesh.order = order;
      mesh.spacing = spacing;
      mesh.splitting = tuner.tune(spacing).splitting;
    }
  }

  mesh.coulomb_constant = nonbonded.coulomb_constant;
  for (const MoleculeType& type : system.molecule_types) {
    for (const Atom& atom : type.atoms) mesh.largest_charge = std::max(mesh.largest_charge, std::abs(atom.charge));
  }
  check_size(parameters.pme, 1 / mesh.spacing * lengths(box.reduced()));
  mesh.box_changes = parameters.barostat.has_value();
  mesh = mesh.fitted_to(box.reduced());
  if (may_use_two_levels(mesh, layout))
    mesh.coarse_level =
        choose_coarse_level(mesh, box.reduced(), kCoarseErrorShare * std::max(requested.uncorrelated, kLeastError));
  return mesh;
}

MeshSetup choose_dispersion_mesh(const RunParameters& parameters, const Box& box) {
  // The energy's error grows faster with the spacing than the forces', and this mesh is cheap.
  constexpr double kMargin = 0.3;
  // For a cut-off of 1. With the C6 of water, that is about 1e-8 of a typical force.
  constexpr double kLeastDispersionError = 1e-4;
  const double cutoff = parameters.nonbonded.cutoff;
  const double beta = parameters.nonbonded.long_dispersion.value().beta;
  const double requested = PotentialError(cutoff, parameters.pme.order, true)
                               .at(requested_spacing(parameters.pme, box), dispersion_damping({beta, cutoff}, true));
  const double allowed = std::max(kMargin * requested, kLeastDispersionError * std::pow(cutoff, -5.5));

  MeshSetup mesh;
  double least_cost = std::numeric_limits<double>::infinity();
  for (const int degree : {kUsualDispersionDegree, kHighestSplitDegree}) {
    const DispersionSplitting splitting{beta, cutoff, degree};
    const PotentialError::Samples damping = dispersion_damping(splitting, false);
    for (int order = kMinPmeOrder; order <= kMaxPmeOrder; ++order) {
      if (mesh_cost(order, degree, cutoff / 2, cutoff) > least_cost) continue;
      const PotentialError error(cutoff, order, false);
      const double spacing =
          widest_spacing_that(cutoff, [&](double width) { return error.at(width, damping) <= allowed; });
      if (mesh_cost(order, degree, spacing, cutoff) > least_cost) continue;
      least_cost = mesh_cost(order, degree, spacing, cutoff);
      mesh.order = order;
      mesh.spacing = spacing;
      mesh.dispersion = splitting;
    }
  }
  // Weights have one sign, so they pile up on a wide mesh as charges do not.
  mesh.largest_charge = 2;
  mesh.box_changes = parameters.barostat.has_value();
  check_size(parameters.pme, 1 / mesh.spacing * lengths(box.reduced()));
  return mesh;
}

}  // namespace tessera
