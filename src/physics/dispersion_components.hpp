// A mesh can only take coefficients that are products of the two atoms' weights. So LJ-PME's table of C6 is written as
// a sum of such products, with a mesh for each. Geometric mixing needs one. Arithmetic mixing has seven by the binomial
// theorem, but the eigenvectors of the table's few largest eigenvalues serve as well.
#pragma once

#include <vector>

#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

// It gives two types the C6 that is the strength times both their weights.
struct DispersionComponent {
  double strength;
  std::vector<double> weights;  // by type; at most 1 in size
};

// Combined from the two types' own coefficients.
double long_range_c6(const LennardJonesTable& lj, const LongDispersion& dispersion, int a, int b);

// As few as leave no pair's C6 wrong by more than a tenth of the tolerance times the mean.
std::vector<DispersionComponent> dispersion_components(const System& system, const LongDispersion& dispersion);

// What they add up to, for each pair of types.
std::vector<double> summed_table(const std::vector<DispersionComponent>& components, int types);

}  // namespace tessera
