#include "engine/planning/density.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>

#include "engine/planning/cell_keys.hpp"

namespace tessera {
namespace {

// A liquid has about sigma^3 for each atom with Lennard-Jones. Zero if there is none.
double liquid_density(const System& system) {
  constexpr double kDensest = 150;
  std::vector<double> volumes(system.lj.types);
  for (int type = 0; type < system.lj.types; ++type) {
    const auto [c6, c12] = system.lj(type, type);
    if (c6 > 0 && c12 > 0) volumes[type] = std::sqrt(c12 / c6);
  }
  double volume = 0;
  system.for_each_atom([&](const Atom& atom, int /*number*/) { volume += volumes[atom.lj_type]; });
  return volume > 0 ? std::min(kDensest, system.atom_count() / volume) : 0;
}

}  // namespace

double local_density(const Box& box, const std::vector<Vec3d>& positions) {
  constexpr double kEdge = 1;
  const CellKeys cells(box, kEdge);
  std::unordered_map<std::uint64_t, int> counts;
  double neighbours = 0;  // the sum of the counts' squares
  for (const Vec3d position : positions) neighbours += 2.0 * ++counts[cells.key(position)] - 1;
  return neighbours / static_cast<double>(positions.size()) / cells.cell_volume();
}

std::vector<double> possible_densities(const System& system, const Box& box, double local) {
  constexpr double kFull = 0.6;
  constexpr std::size_t kMostHalvings = 5;  // anything thinner has too few pairs to matter
  const double mean = system.atom_count() / box.volume();
  std::vector<double> densities{std::max(local, liquid_density(system))};
  if (mean > kFull * densities.front()) return {local};
  while (densities.back() > mean && densities.size() <= kMostHalvings)
    densities.push_back(std::max(mean, densities.back() / 2));
  return densities;
}

}  // namespace tessera
