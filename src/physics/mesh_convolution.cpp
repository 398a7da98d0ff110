#include "physics/mesh_convolution.hpp"

#include <algorithm>

namespace tessera {

double spline_transform(int order, double turns) {
  return turns == 0 ? 1 : std::pow(std::sin(kPi * turns) / (kPi * turns), order);
}

double spline_deconvolution(int order, double turns) {
  constexpr int kAliases = 50;
  double power = 0;
  for (int alias = -kAliases; alias <= kAliases; ++alias) power += square(spline_transform(order, turns + alias));
  return square(spline_transform(order, turns) / power);
}

template <class Real>
std::vector<Real> convolution_tables(const MeshSetup& setup) {
  std::vector<double> tables;

  for (int axis = 0; axis < 3; ++axis) {
    const int points = setup.points[axis];

    for (int m = 0; m < points; ++m) {
      // The Nyquist frequency has no sign, and so no wave vector in a triclinic box; it is left out.
      tables.push_back(2 * m == points
                           ? 0
                           : spline_deconvolution(setup.order, static_cast<double>(std::min(m, points - m)) / points));
    }
  }

  // The far corner of the spectrum in the most skewed box. The table must not depend on the box, which changes.
  const double largest_k = 3 * std::numbers::sqrt2 * kPi / setup.spacing;
  for (int node = 0; node < largest_k * setup.splitting.cutoff * kDampingNodesPerUnit; ++node) {
    const auto [value, slope] = setup.splitting.damping(static_cast<double>(node) / kDampingNodesPerUnit);
    tables.insert(tables.end(), {value, slope / kDampingNodesPerUnit});
  }
  return {tables.begin(), tables.end()};
}

template std::vector<float> convolution_tables(const MeshSetup& setup);
template std::vector<double> convolution_tables(const MeshSetup& setup);

}  // namespace tessera
