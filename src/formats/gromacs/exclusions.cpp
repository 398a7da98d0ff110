#include "formats/gromacs/exclusions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

namespace tessera {

void connect(AtomGraph& graph, int a, int b) {
  graph[a].push_back(b);
  graph[b].push_back(a);
}

AtomGraph build_exclusions(const AtomGraph& bonds, int depth, const AtomGraph& listed, const Location& molecule) {
  AtomGraph exclusions(bonds.size());
  std::vector<int> reached_from(bonds.size(), -1);
  for (int atom = 0; atom < static_cast<int>(bonds.size()); ++atom) {
    std::vector<int> reached{atom};
    reached_from[atom] = atom;
    const auto reach = [&](const std::vector<int>& others) {
      for (const int other : others) {
        if (reached_from[other] != atom) reached.push_back(other);
        reached_from[other] = atom;
      }
      if (reached.size() - 1 > kMaxExclusionsPerAtom) {
        throw InputError(molecule,
                         fmt::format("atom {} of this molecule has over {} exclusions; lower nrexcl or list fewer",
                                     atom + 1, kMaxExclusionsPerAtom));
      }
    };

    std::size_t next = 0;
    for (int distance = 0; distance < depth; ++distance) {
      for (const std::size_t shell_end = reached.size(); next < shell_end; ++next) reach(bonds[reached[next]]);
    }
    reach(listed[atom]);
    exclusions[atom].assign(reached.begin() + 1, reached.end());
    std::ranges::sort(exclusions[atom]);
  }
  return exclusions;
}

}  // namespace tessera
