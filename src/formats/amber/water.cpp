#include "formats/amber/water.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/amber/units.hpp"

namespace tessera::amber {
namespace {

// Between the two extra points of a five-site water and the line that halves them, as sander has it.
constexpr double kHalfTetrahedralAngle = 54.735 * kDegree;

struct Bond {
  int partner;
  double length;
};

// An atom's bonds, by what is at their other end.
struct Neighbours {
  std::vector<Bond> atoms;
  std::vector<Bond> extra_points;
};

using Water = Interaction<3, WaterGeometry>;

std::vector<Neighbours> find_neighbours(const PrmtopTerms& terms, const PrmtopTypes& types,
                                        const MoleculeType& molecule) {
  std::vector<Neighbours> neighbours(molecule.atoms.size());
  for (const auto* const list : {&terms.hydrogen_bonds, &terms.heavy_bonds}) {
    for (const auto& [atoms, type] : *list) {
      for (const auto& [from, to] : {atoms, {atoms[1], atoms[0]}}) {
        auto& bonds = molecule.atoms[to].mass == 0 ? neighbours[from].extra_points : neighbours[from].atoms;
        bonds.push_back({to, types.bonds[type].rest});
      }
    }
  }
  return neighbours;
}

std::optional<Water> water_around(int oxygen, const std::vector<Neighbours>& neighbours, const MoleculeType& molecule) {
  const std::vector<Bond>& arms = neighbours[oxygen].atoms;
  if (arms.size() != 2 || arms[0].length != arms[1].length) return std::nullopt;
  const auto [first, second] = std::minmax(arms[0].partner, arms[1].partner);
  const std::vector<Bond>& bonds = neighbours[first].atoms;
  if (bonds.size() != 2 || neighbours[second].atoms.size() != 2) return std::nullopt;
  const auto base = std::ranges::find(bonds, second, &Bond::partner);
  if (base == bonds.end() || base->length <= 0 || base->length >= 2 * arms[0].length) return std::nullopt;
  const double hydrogen_mass = molecule.atoms[first].mass;
  if (molecule.atoms[second].mass != hydrogen_mass || molecule.atoms[oxygen].mass <= hydrogen_mass) return std::nullopt;
  return Water{{oxygen, first, second}, {arms[0].length, base->length}};
}

// sander keeps the points at fixed distances from the oxygen. These constructions agree with it for a rigid water.
void add_sites(const Water& water, const std::vector<Bond>& points, MoleculeType& molecule) {
  const std::vector<int> parents(water.atoms.begin(), water.atoms.end());
  const auto [arm, base] = water.parameters;
  const double height = std::sqrt(arm * arm - base * base / 4);
  if (points.size() == 1) {
    const double weight = points[0].length / (2 * height);
    molecule.virtual_sites.push_back(
        {points[0].partner, Construction::kLinear, parents, {1 - 2 * weight, weight, weight}});
  } else if (points.size() == 2) {
    for (const auto& [point, side] : {std::pair(points[0], 1), std::pair(points[1], -1)}) {
      const double in_plane = -point.length * std::cos(kHalfTetrahedralAngle) / (2 * height);
      const double across = side * point.length * std::sin(kHalfTetrahedralAngle) / (base * height);
      molecule.virtual_sites.push_back(
          {point.partner, Construction::kOutOfPlane, parents, {in_plane, in_plane, across}});
    }
  }
}

void make_rigid(const std::vector<Water>& waters, MoleculeType& molecule) {
  std::vector<int> constraints_on(molecule.atoms.size());
  for (const auto& constraint : molecule.constraints) {
    for (const int atom : constraint.atoms) ++constraints_on[atom];
  }
  std::vector<bool> is_rigid(molecule.atoms.size());
  for (const Water& water : waters) {
    if (!std::ranges::all_of(water.atoms, [&](int atom) { return constraints_on[atom] == 2; })) continue;
    molecule.rigid_waters.push_back(water);
    for (const int atom : water.atoms) is_rigid[atom] = true;
  }
  std::erase_if(molecule.constraints, [&](const auto& constraint) { return is_rigid[constraint.atoms[0]]; });
}

void check_all_placed(const MoleculeType& molecule) {
  std::vector<int> constructions(molecule.atoms.size());
  for (const VirtualSite& site : molecule.virtual_sites) ++constructions[site.atom];
  for (std::size_t i = 0; i < molecule.atoms.size(); ++i) {
    const Atom& atom = molecule.atoms[i];
    if (atom.mass > 0 || constructions[i] == 1) continue;
    throw InputError(
        molecule.defined_at,
        fmt::format("{} of residue {} ({}) is an extra point or has no mass, which this version supports only "
                    "in four- and five-site water with an H-H bond",
                    atom.name, atom.residue_number, atom.residue_name));
  }
}

}  // namespace

void finish_waters(const PrmtopTerms& terms, const PrmtopTypes& types, MoleculeType& molecule) {
  const std::vector<Neighbours> neighbours = find_neighbours(terms, types, molecule);
  std::vector<Water> waters;
  for (int atom = 0; atom < std::ssize(neighbours); ++atom) {
    if (const std::optional<Water> water = water_around(atom, neighbours, molecule)) {
      waters.push_back(*water);
      add_sites(*water, neighbours[atom].extra_points, molecule);
    }
  }
  make_rigid(waters, molecule);
  check_all_placed(molecule);
}

}  // namespace tessera::amber
