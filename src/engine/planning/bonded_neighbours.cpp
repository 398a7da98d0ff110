#include "engine/planning/bonded_neighbours.hpp"

#include <utility>

namespace tessera {
namespace {

// Covers the surroundings of any usual term. A pair that takes more counts as far, which is slower but never wrong.
constexpr std::ptrdiff_t kLinksForAtom = 1000;
constexpr std::ptrdiff_t kLinksForPair = 16;

}  // namespace

BondedNeighbours::BondedNeighbours(const std::vector<std::vector<Link>>& links, double reach,
                                   std::vector<std::vector<int>> asked)
    : later_(std::move(asked)) {
  std::vector<int> reached_from(links.size(), -1);
  std::vector<int> wanted_by(links.size(), -1);
  std::vector<Link> found;
  for (int start = 0; start < std::ssize(later_); ++start) {
    std::vector<int>& wanted = later_[start];
    std::erase_if(wanted, [&](int atom) { return std::exchange(wanted_by[atom], start) == start; });
    std::ptrdiff_t missing = std::ssize(wanted);
    std::ptrdiff_t budget = kLinksForAtom + kLinksForPair * missing;
    found = {{start, 0}};
    reached_from[start] = start;
    for (std::size_t next = 0; next < found.size() && missing > 0 && budget > 0; ++next) {
      const Link here = found[next];
      for (const Link& link : links[here.atom]) {
        if (--budget < 0) break;
        if (reached_from[link.atom] == start || here.length + link.length > reach) continue;
        reached_from[link.atom] = start;
        found.push_back({link.atom, here.length + link.length});
        if (wanted_by[link.atom] == start) --missing;
      }
    }
    std::erase_if(wanted, [&](int atom) { return reached_from[atom] != start; });
    std::ranges::sort(wanted);
  }
}

}  // namespace tessera
