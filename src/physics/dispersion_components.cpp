#include "physics/dispersion_components.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/math.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

// The table has rank 7 at most, but an eigenvector that has not quite converged leaves something for a further one.
constexpr std::size_t kMostComponents = 12;
constexpr double kRoundingError = 1e-12;

std::size_t place_of_largest(const std::vector<double>& values) {
  return std::ranges::max_element(values, {}, [](double value) { return std::abs(value); }) - values.begin();
}

double inner(const std::vector<double>& a, const double* b) { return std::inner_product(a.begin(), a.end(), b, 0.0); }

// By the power method, from the row of the largest entry.
DispersionComponent leading_component(const std::vector<double>& table, std::size_t types) {
  constexpr int kMostIterations = 50;
  const double* row = &table[place_of_largest(table) / types * types];
  std::vector<double> image(row, row + types);
  std::vector<double> weights(types);
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const double largest = image[place_of_largest(image)];
    double change = 0;
    for (std::size_t i = 0; i < types; ++i) {
      change = std::max(change, std::abs(image[i] / largest - weights[i]));
      weights[i] = image[i] / largest;
    }
    for (std::size_t i = 0; i < types; ++i) image[i] = inner(weights, &table[i * types]);
    if (change < kRoundingError) break;
  }
  return {inner(weights, image.data()) / square(inner(weights, weights.data())), weights};
}

void add(double factor, const DispersionComponent& component, std::vector<double>& table) {
  auto entry = table.begin();
  for (const double a : component.weights) {
    for (const double b : component.weights) *entry++ += factor * component.strength * (a * b);
  }
}

}  // namespace

double long_range_c6(const LennardJonesTable& lj, const LongDispersion& dispersion, int a, int b) {
  const LennardJones one = lj(a, a);
  const LennardJones other = lj(b, b);
  if (one.c6 <= 0 || other.c6 <= 0) return 0;
  const double geometric = std::sqrt(one.c6 * other.c6);
  if (!dispersion.mixes_sigma_arithmetically || one.c12 <= 0 || other.c12 <= 0) return geometric;
  const double root = std::pow(one.c12 / one.c6 * other.c6 / other.c12, 1.0 / 12);  // of the ratio of the sigmas
  return geometric * std::pow((root + 1 / root) / 2, 6);
}

std::vector<DispersionComponent> dispersion_components(const System& system, const LongDispersion& dispersion) {
  const int types = system.lj.types;
  const double atoms = system.atom_count();
  std::vector<double> shares(types);
  system.for_each_atom([&](const Atom& atom, int /*number*/) {
    for (const int type : ends_of(atom).lj_types) shares[type] += 0.5 / atoms;
  });

  std::vector<double> rest;
  double mean = 0;
  for (int a = 0; a < types; ++a) {
    for (int b = 0; b < types; ++b) {
      rest.push_back(shares[a] * shares[b] > 0 ? long_range_c6(system.lj, dispersion, a, b) : 0);
      mean += shares[a] * shares[b] * rest.back();
    }
  }

  const double allowed = std::max(dispersion.tolerance / 10 * mean, kRoundingError * rest[place_of_largest(rest)]);
  std::vector<DispersionComponent> components;
  while (components.size() < kMostComponents && std::abs(rest[place_of_largest(rest)]) > allowed)
    add(-1, components.emplace_back(leading_component(rest, types)), rest);
  return components;
}

std::vector<double> summed_table(const std::vector<DispersionComponent>& components, int types) {
  std::vector<double> table(static_cast<std::size_t>(types) * types);
  for (const DispersionComponent& component : components) add(1, component, table);
  return table;
}

}  // namespace tessera
