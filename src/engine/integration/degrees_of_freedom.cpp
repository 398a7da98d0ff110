#include "engine/integration/degrees_of_freedom.hpp"

#include <algorithm>
#include <numeric>

namespace tessera {
namespace {

std::vector<double> sum_by_group(const std::vector<double>& values, const AtomGroups& groups) {
  std::vector<double> sums(groups.names.size());
  for (std::size_t atom = 0; atom < values.size(); ++atom) sums[groups.of_atom[atom]] += values[atom];
  return sums;
}

// By group. One atom has no rotation, and two have none about their axis. More atoms do not stay on a line.
std::vector<double> removed_degrees(const System& system, const MotionRemoval& removal) {
  std::vector<double> degrees(removal.groups.names.size(), 3);
  if (!removal.angular) return degrees;
  std::vector<int> atoms(degrees.size());
  system.for_each_atom([&](const Atom& atom, int i) { atoms[removal.groups.of_atom[i]] += atom.mass > 0 ? 1 : 0; });
  std::ranges::transform(atoms, degrees.begin(), [](int count) { return count > 2 ? 6 : count == 2 ? 5 : 3; });
  return degrees;
}

}  // namespace

// Each constraint takes half a degree from each of its atoms.
std::vector<double> degrees_by_atom(const System& system) {
  std::vector<double> degrees(system.atom_count(), 3);
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    for (const VirtualSite& site : type.virtual_sites) degrees[first + site.atom] = 0;
    for (const auto& constraint : type.constraints) {
      for (const int atom : constraint.atoms) degrees[first + atom] -= 0.5;
    }
    for (const auto& water : type.rigid_waters) {
      for (const int atom : water.atoms) degrees[first + atom] -= 1;
    }
  });
  return degrees;
}

std::vector<double> degrees_of_freedom(const System& system, const RunParameters& parameters) {
  std::vector<double> degrees = degrees_by_atom(system);
  if (parameters.motion_removal) {
    const AtomGroups& groups = parameters.motion_removal->groups;
    const std::vector<double> totals = sum_by_group(degrees, groups);
    const std::vector<double> removed = removed_degrees(system, *parameters.motion_removal);
    for (std::size_t atom = 0; atom < degrees.size(); ++atom) {
      degrees[atom] *= std::max(0.0, 1 - removed[groups.of_atom[atom]] / totals[groups.of_atom[atom]]);
    }
  }
  if (const AtomGroups* groups = parameters.temperature_groups()) return sum_by_group(degrees, *groups);
  return {std::accumulate(degrees.begin(), degrees.end(), 0.0)};
}

}  // namespace tessera
