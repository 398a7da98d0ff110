#include "engine/forces/distance_restraints/restraint_list.hpp"

#include <algorithm>

namespace tessera {

RestraintList::RestraintList(const System& system, const DistanceRestraining& settings) {
  const auto add = [&](const BondedInteractions& lists, int first_atom) {
    std::optional<int> label;
    for (const auto& [ends, pair] : lists.restrained_pairs) {
      if (label != pair.label) {
        const int first = static_cast<int>(pairs.size());
        restraints.push_back({pair.well, first, first, settings.shares_force_equally && !pair.is_always_conservative});
        restraints.back().well.low_stiffness *= settings.stiffness;
        restraints.back().well.high_stiffness *= settings.stiffness;
        label = pair.label;
      }
      ++restraints.back().end_pair;
      pairs.push_back({first_atom + ends[0], first_atom + ends[1]});
    }
  };
  system.for_each_molecule(add);
  add(system.between_molecules, 0);

  for (const auto& pair : pairs) atoms.insert(atoms.end(), pair.begin(), pair.end());
  std::ranges::sort(atoms);
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  for (auto& pair : pairs) {
    for (int& atom : pair) atom = static_cast<int>(std::ranges::lower_bound(atoms, atom) - atoms.begin());
  }
}

}  // namespace tessera
