#include "physics/mesh_convolution.hpp"

#include <algorithm>

namespace tessera {
namespace {

void add_dispersion(const DispersionSplitting& splitting, double largest_k, InfluenceSetup& influence) {
  const DispersionTransform transform(splitting);
  influence.is_dispersion = true;
  influence.cutoff = splitting.cutoff;
  influence.integral = transform.own(0)[0];
  influence.ewald_integral = transform.ewald(0)[0];
  const double range = std::min(largest_k * splitting.cutoff, DispersionTransform::kRange);
  for (int node = 0; node < range * kDampingNodesPerUnit; ++node) {
    const double x = static_cast<double>(node) / kDampingNodesPerUnit;
    const auto append = [&](std::array<double, 2> at_node, std::vector<double>& table) {
      const auto [value, slope] = transform.as_damping(at_node, x);
      table.insert(table.end(), {value, slope / kDampingNodesPerUnit});
    };
    append(transform.own(x), influence.tables);
    append(transform.ewald(x), influence.ewald_damping);
  }
}

}  // namespace

double spline_transform(int order, double turns) {
  return turns == 0 ? 1 : std::pow(std::sin(kPi * turns) / (kPi * turns), order);
}

double spline_deconvolution(int order, double turns) {
  constexpr int kAliases = 50;
  double power = 0;
  for (int alias = -kAliases; alias <= kAliases; ++alias) power += square(spline_transform(order, turns + alias));
  return square(spline_transform(order, turns) / power);
}

InfluenceSetup influence_of(const MeshSetup& mesh) {
  InfluenceSetup influence{
      .points = mesh.points, .cutoff = mesh.splitting.cutoff, .coulomb_constant = mesh.coulomb_constant, .tables = {}};
  std::vector<double>& tables = influence.tables;

  for (int axis = 0; axis < 3; ++axis) {
    const int points = mesh.points[axis];

    for (int m = 0; m < points; ++m) {
      // The Nyquist frequency has no sign, and so no wave vector in a triclinic box; it is left out.
      tables.push_back(2 * m == points
                           ? 0
                           : spline_deconvolution(mesh.order, static_cast<double>(std::min(m, points - m)) / points));
    }
  }

  // The far corner of the spectrum in the most skewed box. The table must not depend on the box, which changes.
  const double largest_k = 3 * std::numbers::sqrt2 * kPi / mesh.spacing;
  if (mesh.dispersion) {
    add_dispersion(*mesh.dispersion, largest_k, influence);
    return influence;
  }
  for (int node = 0; node < largest_k * mesh.splitting.cutoff * kDampingNodesPerUnit; ++node) {
    const auto [value, slope] = mesh.splitting.damping(static_cast<double>(node) / kDampingNodesPerUnit);
    tables.insert(tables.end(), {value, slope / kDampingNodesPerUnit});

    const double step = 1 / (2 * mesh.ewald_beta * mesh.splitting.cutoff * kDampingNodesPerUnit);
    const double gaussian = std::exp(-square(node * step));
    influence.ewald_damping.insert(influence.ewald_damping.end(), {gaussian, -2 * node * square(step) * gaussian});
  }
  return influence;
}

}  // namespace tessera
