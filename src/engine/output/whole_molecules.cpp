#include "engine/output/whole_molecules.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "engine/output/join_pieces.hpp"
#include "model/connectivity.hpp"

namespace tessera {
namespace {

// Follows the bonds outwards from the first atom of each piece.
WholeMolecules::Pieces pieces_of(const MoleculeType& type) {
  constexpr int kUnplaced = -1;
  const std::vector<std::vector<Link>> neighbours = links(type);
  WholeMolecules::Pieces pieces{0, std::vector(type.atoms.size(), kUnplaced), {}, {}};
  std::vector<int> parents(type.atoms.size(), kUnplaced);
  for (int root = 0; root < std::ssize(type.atoms); ++root) {
    if (pieces.of_atom[root] != kUnplaced) continue;
    pieces.of_atom[root] = pieces.count++;
    std::vector<int> reached{root};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const int atom = reached[next];
      for (const Link& link : neighbours[atom]) {
        if (pieces.of_atom[link.atom] != kUnplaced) {
          const bool is_in_tree = parents[atom] == link.atom || parents[link.atom] == atom;
          if (!is_in_tree && atom < link.atom) pieces.closures.push_back({link.atom, atom});
          continue;
        }
        parents[link.atom] = atom;
        pieces.of_atom[link.atom] = pieces.of_atom[root];
        pieces.order.push_back({link.atom, atom});
        reached.push_back(link.atom);
      }
    }
  }
  return pieces;
}

// For a molecule whose tree of bonds is whole. A ring around the box then ends a lattice vector from its start.
bool is_periodic(const WholeMolecules::Pieces& pieces, const Box& reduced, std::span<const Vec3d> x) {
  return std::ranges::any_of(pieces.closures, [&](WholeMolecules::Placement bond) {
    const Vec3d apart = x[bond.atom] - x[bond.beside];
    return norm2(apart) > 4 * norm2(reduced.nearest_image(apart));
  });
}

// The lattice point whose cell holds the position.
Vec3d cell_corner(const Box& box, Vec3d position) {
  const Vec3d s = box.to_fractional(position);
  return box.to_cartesian({std::floor(s.x), std::floor(s.y), std::floor(s.z)});
}

// The octahedra surround the lattice points, and the nearest of those is a corner of the cell.
Vec3d octahedron_centre(const Box& box, Vec3d position) {
  const Vec3d corner = cell_corner(box, position);
  const auto& [a, b, c] = box.vectors;
  Vec3d nearest = corner;
  for (const Vec3d step : {a, b, c, a + b, a + c, b + c, a + b + c}) {
    if (norm2(position - corner - step) < norm2(position - nearest)) nearest = corner + step;
  }
  return nearest;
}

// For each run of atoms, the first of those that restraints tie it to, or else itself.
std::vector<std::size_t> leaders_of(const CentreWrapping& wrapping, const BondedInteractions& restraints) {
  std::vector<std::size_t> leaders(wrapping.ends.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](int atom) {
    std::size_t run = std::ranges::upper_bound(wrapping.ends, atom) - wrapping.ends.begin();
    while (leaders[run] != run) run = leaders[run] = leaders[leaders[run]];
    return run;
  };
  const auto tie_atoms = [&](std::span<const int> atoms) {
    for (const int atom : atoms) {
      const auto [first, second] = std::minmax({leader_of(atoms.front()), leader_of(atom)});
      leaders[second] = first;
    }
  };
  const auto tie = [&](const auto& terms) {
    for (const auto& term : terms) tie_atoms(term.atoms);
  };
  std::ranges::for_each(wrapping.ties, tie_atoms);
  tie(restraints.distance_restraints);
  tie(restraints.angle_restraints);
  tie(restraints.torsion_restraints);
  for (std::size_t& leader : leaders) leader = leaders[leader];
  return leaders;
}

// AMBER's restraints tell images apart, so what they tie moves as one, or the next stage would find them stretched.
void wrap_centres(const CentreWrapping& wrapping, const BondedInteractions& restraints, State& state) {
  const std::vector<std::size_t> leaders = leaders_of(wrapping, restraints);
  std::vector<Vec3d> shifts;
  int first = 0;
  for (const int end : wrapping.ends) {
    const std::span<Vec3d> x(state.positions.data() + first, end - first);
    const Vec3d centre = (1.0 / (end - first)) * std::accumulate(x.begin(), x.end(), Vec3d{});
    const std::size_t leader = leaders[shifts.size()];
    shifts.push_back((wrapping.into_octahedron ? octahedron_centre : cell_corner)(state.box, centre));
    shifts.back() = shifts[leader];
    for (Vec3d& position : x) position = position - shifts.back();
    first = end;
  }
}

}  // namespace

WholeMolecules::WholeMolecules(const System& system, bool wraps, std::optional<CentreWrapping> by_centre)
    : system_(system), wraps_first_atoms_(wraps && !by_centre), by_centre_(std::move(by_centre)) {
  pieces_.reserve(system.molecule_types.size());
  for (const MoleculeType& type : system.molecule_types) pieces_.push_back(pieces_of(type));
}

void WholeMolecules::apply(State& state) const {
  if (state.box.volume() == 0) return;

  // Between walls, nothing has an image along z.
  const bool has_walls = !system_.wall_types.empty();
  constexpr double kOutOfReach = 4;
  const Box reduced = state.box.stretched({1, 1, has_walls ? kOutOfReach : 1}).reduced();
  const auto corner_of = [&](Vec3d at) {
    const Vec3d corner = wraps_first_atoms_ ? cell_corner(state.box, at) : Vec3d{};
    return Vec3d{corner.x, corner.y, has_walls ? 0 : corner.z};
  };
  // Few bonds are longer, and only they can have a nearer image.
  const double whole2 = square(reduced.least_height() / 2);
  std::vector<Vec3d> given;
  system_.for_each_molecule([&](const MoleculeType& type, int first) {
    const Pieces& pieces = pieces_[&type - system_.molecule_types.data()];
    const std::span<Vec3d> x(state.positions.data() + first, type.atoms.size());
    if (!pieces.closures.empty()) given.assign(x.begin(), x.end());
    const Vec3d corner = corner_of(x[0]);
    x[0] -= corner;
    for (const auto [atom, beside] : pieces.order) {
      if (pieces.of_atom[atom] == 0) x[atom] -= corner;
      const Vec3d bond = x[atom] - x[beside];
      if (norm2(bond) >= whole2) x[atom] = x[beside] + reduced.nearest_image(bond);
    }
    if (is_periodic(pieces, reduced, x)) {
      std::ranges::transform(given, x.begin(), [&](Vec3d at) { return at - corner_of(at); });
      return;
    }
    // Where restraints tell images apart, as AMBER's do, a piece keeps the image that it was given.
    if (pieces.count > 1 && system_.far_terms_take_nearest_image) join_pieces(reduced, pieces.of_atom, pieces.count, x);
  });
  if (by_centre_) wrap_centres(*by_centre_, system_.between_molecules, state);
}

}  // namespace tessera
