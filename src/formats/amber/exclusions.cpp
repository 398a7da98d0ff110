#include "formats/amber/exclusions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

namespace tessera::amber {
namespace {

// Each pair once, with its lower atom first.
std::vector<AtomPair> as_set(std::vector<AtomPair> pairs) {
  for (AtomPair& pair : pairs) std::ranges::sort(pair);
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

template <int N>
void append_ends(const std::vector<Listed<N>>& terms, std::vector<AtomPair>& ends) {
  for (const Listed<N>& term : terms) ends.push_back({term.atoms.front(), term.atoms.back()});
}

std::vector<AtomPair> bonded_exclusions(const Prmtop& prmtop) {
  const auto is_extra_point = [&](int atom) { return prmtop.atoms[atom].is_extra_point(); };
  std::vector<AtomPair> ends;
  append_ends(prmtop.terms.hydrogen_bonds, ends);
  append_ends(prmtop.terms.heavy_bonds, ends);
  std::multimap<int, int> points_of;
  for (const auto [a, b] : ends) {
    if (is_extra_point(a) != is_extra_point(b)) points_of.insert(is_extra_point(a) ? std::pair(b, a) : std::pair(a, b));
  }
  append_ends(prmtop.terms.angles, ends);
  ends.insert(ends.end(), prmtop.torsion_ends.begin(), prmtop.torsion_ends.end());
  std::erase_if(ends, [&](AtomPair pair) { return std::ranges::any_of(pair, is_extra_point); });
  for (const auto& [atom, point] : points_of) ends.push_back({atom, atom});

  // Points take their atom's place on one side, and then on the other.
  for (const int side : {0, 1}) {
    for (std::size_t i = ends.size(); i-- > 0;) {
      for (auto [point, last] = points_of.equal_range(ends[i][side]); point != last; ++point)
        ends.emplace_back(AtomPair(ends[i]))[side] = point->second;
    }
  }
  std::erase_if(ends, [](AtomPair pair) { return pair[0] == pair[1]; });
  return as_set(std::move(ends));
}

}  // namespace

void rebuild_exclusions(Prmtop& prmtop, Messages& messages) {
  if (prmtop.is_chamber) return;
  std::vector<AtomPair> listed;
  append_ends(prmtop.terms.exclusions, listed);
  const std::vector<AtomPair> rebuilt = bonded_exclusions(prmtop);
  std::vector<AtomPair> changed;
  std::ranges::set_symmetric_difference(as_set(std::move(listed)), rebuilt, std::back_inserter(changed));
  if (changed.empty()) return;

  prmtop.terms.exclusions.clear();
  for (const AtomPair pair : rebuilt) prmtop.terms.exclusions.push_back({pair, 0});
  messages.warn(prmtop.exclusions_given_at,
                fmt::format("as in sander, the exclusions follow from the bonded terms, which differ from this list in "
                            "{} pairs, such as atoms {} and {}; chngmask = 0 in &ewald takes the list",
                            changed.size(), changed[0][0] + 1, changed[0][1] + 1));
  // Exclusions also decide which atoms make a molecule.
  for (const char* const name : {part::kExclusions, part::kAtoms, part::kBondedTerms, part::kConstraints})
    messages.corrected(name, "the exclusions are now rebuilt from the bonded terms, as in sander");
}

}  // namespace tessera::amber
