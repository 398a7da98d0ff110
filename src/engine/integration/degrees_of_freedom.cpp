#include "engine/integration/degrees_of_freedom.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

std::vector<double> sum_by_group(const std::vector<double>& values, const AtomGroups& groups) {
  std::vector<double> sums(groups.names.size());
  for (std::size_t atom = 0; atom < values.size(); ++atom) sums[groups.of_atom[atom]] += values[atom];
  return sums;
}

// By group. One atom has no rotation, and two have none about their axis. More atoms do not stay on a line.
std::vector<double> removed_degrees(const System& system, const RunParameters& parameters) {
  const MotionRemoval& removal = parameters.motion_removal.value();
  const std::vector<Vec3d> masses = drifting_masses(system, parameters);
  std::vector<int> atoms(masses.size());
  system.for_each_atom([&](const Atom& atom, int i) {
    if (atom.mass > 0 && atom.frozen == 0) ++atoms[removal.groups.of_atom[i]];
  });
  std::vector<double> degrees;
  for (std::size_t group = 0; group < atoms.size(); ++group) {
    double& removed = degrees.emplace_back(!removal.angular || atoms[group] < 2 ? 0 : std::min(atoms[group], 3));
    for (int axis = 0; axis < 3; ++axis) removed += masses[group][axis] > 0 ? 1 : 0;
  }
  return degrees;
}

}  // namespace

// A constraint takes one degree, in equal shares from those of its atoms that can move.
std::vector<double> degrees_by_atom(const System& system) {
  std::vector<double> degrees(system.atom_count());
  system.for_each_atom([&](const Atom& atom, int i) { degrees[i] = 3 - std::popcount<unsigned>(atom.frozen); });
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    const auto constrain = [&](int a, int b) {
      for (const auto& [atom, other] : {std::pair(a, b), std::pair(b, a)}) {
        double& left = degrees[first + atom];
        left -= type.atoms[other].frozen == kAllAxes ? 1 : 0.5;
        if (type.atoms[atom].frozen != 0) left = std::max(left, 0.0);
      }
    };
    for (const VirtualSite& site : type.virtual_sites) degrees[first + site.atom] = 0;
    for (const auto& constraint : type.constraints) constrain(constraint.atoms[0], constraint.atoms[1]);
    for (const auto& water : type.rigid_waters) {
      for (int i = 0; i < 3; ++i) constrain(water.atoms[i], water.atoms[(i + 1) % 3]);
    }
  });
  return degrees;
}

std::vector<Vec3d> drifting_masses(const System& system, const RunParameters& parameters) {
  const AtomGroups& groups = parameters.motion_removal.value().groups;
  const Vec3d axes{1, 1, parameters.walls ? 0.0 : 1.0};
  std::vector<Vec3d> masses(groups.names.size());
  system.for_each_atom(
      [&](const Atom& atom, int i) { masses[groups.of_atom[i]] += atom.mass * without_axes(axes, atom.frozen); });
  return masses;
}

std::vector<double> degrees_of_freedom(const System& system, const RunParameters& parameters) {
  std::vector<double> degrees = degrees_by_atom(system);
  if (parameters.motion_removal) {
    const AtomGroups& groups = parameters.motion_removal->groups;
    const std::vector<double> totals = sum_by_group(degrees, groups);
    const std::vector<double> removed = removed_degrees(system, parameters);
    for (std::size_t atom = 0; atom < degrees.size(); ++atom) {
      degrees[atom] *= std::max(0.0, 1 - removed[groups.of_atom[atom]] / totals[groups.of_atom[atom]]);
    }
  }
  if (const AtomGroups* groups = parameters.temperature_groups()) return sum_by_group(degrees, *groups);
  return {std::accumulate(degrees.begin(), degrees.end(), 0.0)};
}

}  // namespace tessera
