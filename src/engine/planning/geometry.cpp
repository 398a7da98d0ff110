#include "engine/planning/geometry.hpp"

#include <algorithm>
#include <numeric>

#include "model/connectivity.hpp"
#include "model/prototypes.hpp"
#include "physics/virtual_site.hpp"

namespace tessera {

Vec3d occupied_heights(const Box& box, const std::vector<Vec3d>& positions) {
  constexpr double kLayer = 0.5;
  Vec3d heights;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d reciprocal = box.reciprocal(axis);
    std::vector<double> counts(std::clamp<std::size_t>(std::lround(box.height(axis) / kLayer), 1, positions.size()));
    const auto layers = static_cast<double>(counts.size());
    for (const Vec3d position : positions) {
      const double fraction = dot(reciprocal, position);
      ++counts[static_cast<std::size_t>((fraction - std::floor(fraction)) * layers) % counts.size()];
    }
    const double in_own_layer = std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0);
    heights[axis] = square(static_cast<double>(positions.size())) / in_own_layer * box.height(axis) / layers;
  }
  return heights;
}

double bundle_radius(const System& system, const State& state, const Box& box) {
  // These cover a start that is off its constraints.
  constexpr double kRigidSlack = 1.12;
  constexpr double kFlexibleSlack = 1.5;
  double radius = 0;
  bool flexible = false;
  for (const MoleculeType& type : system.molecule_types) {
    for (const auto& water : type.rigid_waters) radius = std::max(radius, water.parameters.oxygen_hydrogen);
    const bool has_sites = !type.virtual_sites.empty();
    flexible |= has_sites && !networks(type).empty();
    for (const ConstrainedSet& fragment : fragments(type)) {
      for (const auto& constraint : fragment.constraints) radius = std::max(radius, constraint.parameters);
      const auto arms =
          std::ranges::count_if(fragment.constraints, [](const auto& constraint) { return constraint.atoms[0] == 0; });
      flexible |= arms + 1 < std::ssize(fragment.atoms) || has_sites;
    }
  }

  const PrototypeTables tables(system);
  const PrototypeLookup lookup = tables.lookup();
  for (int atom = 0; atom < std::ssize(state.positions); ++atom) {
    const int anchor = atom + lookup.of(atom).to_anchor;
    if (anchor != atom)
      radius = std::max(radius, norm(box.nearest_image(state.positions[atom] - state.positions[anchor])));
  }
  return radius * (flexible ? kFlexibleSlack : kRigidSlack);
}

void build_virtual_sites(const System& system, const Box& box, State& state) {
  const NonbondedParameters unused;
  std::vector<std::vector<Interaction<5, SiteConstruction<double>>>> pieces;
  pieces.reserve(system.molecule_types.size());
  for (const MoleculeType& type : system.molecule_types)
    pieces.push_back(SiteConstruction<double>::collect(type, {system, unused, {}}));

  system.for_each_molecule([&](const MoleculeType& type, int first) {
    Vec3d* x = state.positions.data() + first;
    for (const auto& [atoms, site] : pieces[&type - system.molecule_types.data()]) {
      SiteConstruction<double>::Arms arms;
      for (int arm = 0; arm < 3; ++arm) arms[arm] = box.nearest_image(x[atoms[2 + arm]] - x[atoms[1]]);
      x[atoms[0]] = x[atoms[site.continues != 0 ? 0 : 1]] + site.position(arms);
      if (!state.velocities.empty()) state.velocities[first + atoms[0]] = {};
    }
  });
}

}  // namespace tessera
