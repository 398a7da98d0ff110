#include "model/connectivity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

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

// In each, the atom with most links comes first; of equals the heaviest, then the earliest.
std::vector<std::vector<int>> components(const MoleculeType& type, const Links& links, std::size_t limit,
                                         const char* what) {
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
    if (atoms.size() > limit) {
      throw InputError(
          type.defined_at,
          fmt::format(
              "{} connect atom {} ({}) of {} with {} others, and the limit is {}; constrain only the bonds to hydrogen",
              what, start + 1, type.atoms[start].name, type.name, atoms.size() - 1, limit - 1));
    }
    std::ranges::sort(atoms, std::greater{}, [&](int atom) {
      return std::tuple(type.atoms[atom].mass > 0, links[atom].size(), type.atoms[atom].mass, -atom);
    });
  }
  return all;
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
  for (const VirtualSite& site : type.virtual_sites) link(links, site.atom, site.parents[0], kSiteDistance);
  return links;
}

std::vector<Fragment> fragments(const MoleculeType& type) {
  std::vector<bool> in_water(type.atoms.size());
  for (const auto& water : type.rigid_waters) in_water[water.atoms[0]] = true;

  const Links links = constraint_links(type);
  std::vector<Fragment> all;
  for (const std::vector<int>& atoms : components(type, links, kMaxConstrainedAtoms, "constraints")) {
    if (in_water[atoms[0]] || type.atoms[atoms[0]].mass == 0) continue;
    Fragment& fragment = all.emplace_back(Fragment{atoms, {}});
    for (int place = 0; place < std::ssize(atoms); ++place) {
      for (const Link& link : links[atoms[place]]) {
        const int other = static_cast<int>(std::ranges::find(atoms, link.atom) - atoms.begin());
        if (place < other) fragment.constraints.push_back({{place, other}, link.length});
      }
    }
  }
  return all;
}

std::vector<int> bundle_anchors(const MoleculeType& type) {
  Links links = constraint_links(type);
  for (const VirtualSite& site : type.virtual_sites) {
    for (const int parent : site.parents) link(links, site.atom, parent, 0);
  }
  std::vector<int> anchors(type.atoms.size());
  for (const std::vector<int>& atoms : components(type, links, kMaxBundleAtoms, "constraints and virtual sites")) {
    for (const int atom : atoms) anchors[atom] = atoms[0];
  }
  return anchors;
}

}  // namespace tessera
