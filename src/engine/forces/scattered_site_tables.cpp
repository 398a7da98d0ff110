#include "engine/forces/scattered_site_tables.hpp"

#include <algorithm>
#include <iterator>

#include "model/connectivity.hpp"

namespace tessera {

bool has_scattered_sites(const System& system) {
  return std::ranges::any_of(system.molecule_types, [](const MoleculeType& type) {
    return !type.virtual_sites.empty() && !scattered_site_sets(type).empty();
  });
}

ScatteredSiteTables::ScatteredSiteTables(const System& system) : rest(system) {
  constexpr int kInNoSet = -1;
  std::vector<std::vector<std::vector<int>>> sets_by_type;
  std::ranges::transform(system.molecule_types, std::back_inserter(sets_by_type), scattered_site_sets);

  MoleculeType& all = gathered.molecule_types.emplace_back();
  gathered.blocks = {{0, 1}};
  system.for_each_molecule([&](const MoleculeType& type, int first) {
    const auto index = &type - system.molecule_types.data();
    if (sets_by_type[index].empty()) return;
    std::vector<int> places(type.atoms.size(), kInNoSet);
    for (const std::vector<int>& atoms : sets_by_type[index]) {
      int place = sets.add(atoms, first);
      for (const int atom : atoms) places[atom] = place++;
    }
    const auto is_scattered = [&](const VirtualSite& site) { return places[site.atom] != kInNoSet; };
    std::erase_if(rest.molecule_types[index].virtual_sites, is_scattered);
    for (const VirtualSite& site : type.virtual_sites) {
      if (!is_scattered(site)) continue;
      VirtualSite& copy = all.virtual_sites.emplace_back(site);
      copy.atom = places[site.atom];
      for (int& parent : copy.parents) parent = places[parent];
    }
  });
  all.atoms.resize(sets.size());
}

}  // namespace tessera
