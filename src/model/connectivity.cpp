#include "model/connectivity.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <span>
#include <tuple>

#include "model/end_states.hpp"

namespace tessera {
namespace {

using Links = std::vector<std::vector<Link>>;

void link(Links& links, int a, int b, double length) {
  links[a].push_back({b, length});
  links[b].push_back({a, length});
}

// What heat all but never gives a bond: six standard deviations at room temperature.
constexpr double kRareEnergy = 45;

// The square of the stretch that has this energy.
double thermal_stretch2(const Harmonic& bond) { return bond.stiffness > 0 ? 2 * kRareEnergy / bond.stiffness : 0; }

// A shallow bond may break.
double link_length(const Morse& bond) {
  if (bond.depth <= kRareEnergy || bond.steepness <= 0) return std::numeric_limits<double>::infinity();
  return std::max(bond.rest, -std::log1p(-std::sqrt(kRareEnergy / bond.depth)) / bond.steepness);
}

double fene_length(const Harmonic& bond) {
  if (bond.stiffness <= 0) return std::numeric_limits<double>::infinity();
  return bond.rest * std::sqrt(-std::expm1(-thermal_stretch2(bond) / (bond.rest * bond.rest)));
}

Links constraint_links(const MoleculeType& type) {
  Links links(type.atoms.size());
  for (const auto& [atoms, length] : type.constraints) link(links, atoms[0], atoms[1], length);
  for (const auto& [atoms, water] : type.rigid_waters) {
    link(links, atoms[0], atoms[1], water.oxygen_hydrogen);
    link(links, atoms[0], atoms[2], water.oxygen_hydrogen);
  }
  return links;
}

bool is_frozen(const MoleculeType& type, std::span<const int> atoms) {
  return std::ranges::any_of(atoms, [&](int atom) { return type.atoms[atom].frozen != 0; });
}

// Those that are solved for. Nothing is left to solve between two atoms that cannot move.
Links active_links(const MoleculeType& type) {
  Links links = constraint_links(type);
  for (const auto& [atoms, water] : type.rigid_waters) {
    if (is_frozen(type, atoms)) link(links, atoms[1], atoms[2], water.hydrogen_hydrogen);
  }
  for (std::size_t atom = 0; atom < links.size(); ++atom) {
    if (type.atoms[atom].frozen == kAllAxes)
      std::erase_if(links[atom], [&](const Link& link) { return type.atoms[link.atom].frozen == kAllAxes; });
  }
  return links;
}

// In each, the atom with most links comes first; of equals the heaviest, then the earliest.
std::vector<std::vector<int>> components(const MoleculeType& type, const Links& links) {
  std::vector<std::vector<int>> all;
  std::vector<bool> seen(links.size());
  for (int start = 0; start < std::ssize(links); ++start) {
    if (seen[start]) continue;
    seen[start] = true;
    std::vector<int>& atoms = all.emplace_back(1, start);
    for (std::size_t next = 0; next < atoms.size(); ++next) {
      for (const Link& link : links[atoms[next]]) {
        if (!seen[link.atom]) atoms.push_back(link.atom);
        seen[link.atom] = true;
      }
    }
    std::ranges::sort(atoms, std::greater{}, [&](int atom) {
      return std::tuple(type.atoms[atom].mass > 0, links[atom].size(), type.atoms[atom].mass, -atom);
    });
  }
  return all;
}

// Only the networks' solver follows lambda, and sums the derivatives by it.
bool changes_with_lambda(const MoleculeType& type, const std::vector<int>& atoms) {
  const auto changes_mass = [&](int atom) {
    const auto [a, b] = ends_of(type.atoms[atom]).masses;
    return a != b;
  };
  const auto is_own = [&](const PerturbedConstraint& one) { return std::ranges::count(atoms, one.atoms[0]) > 0; };
  return std::ranges::any_of(atoms, changes_mass) || std::ranges::any_of(type.perturbed.constraints, is_own);
}

bool is_network(const MoleculeType& type, const std::vector<int>& atoms) {
  return atoms.size() > kMaxFragmentAtoms || is_frozen(type, atoms) || changes_with_lambda(type, atoms);
}

std::vector<ConstrainedSet> constrained_sets(const MoleculeType& type, bool wants_networks) {
  std::vector<bool> in_water(type.atoms.size());
  for (const auto& water : moving_waters(type)) in_water[water.atoms[0]] = true;

  const Links links = active_links(type);
  std::vector<int> places(type.atoms.size());
  std::vector<ConstrainedSet> all;
  for (const std::vector<int>& atoms : components(type, links)) {
    if (in_water[atoms[0]] || type.atoms[atoms[0]].mass == 0 || is_network(type, atoms) != wants_networks) continue;
    ConstrainedSet& set = all.emplace_back(ConstrainedSet{atoms, {}});
    for (int place = 0; place < std::ssize(atoms); ++place) places[atoms[place]] = place;
    for (int place = 0; place < std::ssize(atoms); ++place) {
      for (const Link& link : links[atoms[place]]) {
        if (place < places[link.atom]) set.constraints.push_back({{place, places[link.atom]}, link.length});
      }
    }
  }
  return all;
}

// Within fragments and moving waters.
Links fragment_links(const MoleculeType& type) {
  Links links = active_links(type);
  for (const std::vector<int>& atoms : components(type, links)) {
    if (!is_network(type, atoms)) continue;
    for (const int atom : atoms) links[atom].clear();
  }
  return links;
}

std::vector<std::vector<int>> site_sets(const MoleculeType& type) {
  Links links = fragment_links(type);
  for (const VirtualSite& site : type.virtual_sites) {
    for (const int parent : site.parents) link(links, site.atom, parent, 0);
  }
  return components(type, links);
}

}  // namespace

Links links(const MoleculeType& type) {
  // Longer than the distance of a usual site from its parent.
  constexpr double kSiteDistance = 0.2;
  Links links = constraint_links(type);
  for (const auto& [atoms, bond] : type.bonds)
    link(links, atoms[0], atoms[1], std::max(bond.rest, std::sqrt(thermal_stretch2(bond))));
  for (const auto& [atoms, bond] : type.quartic_bonds)
    link(links, atoms[0], atoms[1], std::max(bond.rest, std::pow(2 * thermal_stretch2(bond), 0.25)));
  for (const auto& [atoms, bond] : type.morse_bonds) link(links, atoms[0], atoms[1], link_length(bond));
  for (const auto& [atoms, bond] : type.cubic_bonds)
    link(links, atoms[0], atoms[1], std::max(bond.rest, std::sqrt(thermal_stretch2({0, 2 * bond.coefficients[2]}))));
  for (const auto& [atoms, bond] : type.fene_bonds) link(links, atoms[0], atoms[1], fene_length(bond));
  for (const int end : {0, 1}) {
    for (const auto& [atoms, bond] : perturbed_bonds(type.perturbed, end))
      link(links, atoms[0], atoms[1], std::max(bond.rest, std::sqrt(thermal_stretch2(bond))));
  }
  for (const VirtualSite& site : type.virtual_sites) link(links, site.atom, site.parents[0], kSiteDistance);
  return links;
}

std::vector<ConstrainedSet> fragments(const MoleculeType& type) { return constrained_sets(type, false); }
std::vector<ConstrainedSet> networks(const MoleculeType& type) { return constrained_sets(type, true); }

std::vector<Interaction<3, WaterGeometry>> moving_waters(const MoleculeType& type) {
  std::vector<Interaction<3, WaterGeometry>> waters;
  std::ranges::remove_copy_if(type.rigid_waters, std::back_inserter(waters),
                              [&](const auto& water) { return is_frozen(type, water.atoms); });
  return waters;
}

std::vector<int> bundle_anchors(const MoleculeType& type) {
  std::vector<int> anchors(type.atoms.size());
  for (const auto& sets : {components(type, fragment_links(type)), site_sets(type)}) {
    for (const std::vector<int>& atoms : sets) {
      if (atoms.size() > kMaxBundleAtoms) continue;
      for (const int atom : atoms) anchors[atom] = atoms[0];
    }
  }
  return anchors;
}

std::vector<std::vector<int>> scattered_site_sets(const MoleculeType& type) {
  std::vector<std::vector<int>> sets = site_sets(type);
  std::erase_if(sets, [](const std::vector<int>& atoms) { return atoms.size() <= kMaxBundleAtoms; });
  return sets;
}

}  // namespace tessera
