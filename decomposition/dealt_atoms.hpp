#pragma once

#include <numeric>
#include <vector>

#include "decomposition/atom_record.hpp"
#include "decomposition/domain_layout.hpp"
#include "model/prototypes.hpp"

namespace tessera {

// The atoms that each rank owns at the start, one rank after another and otherwise in input order.
template <class P>
struct DealtAtoms {
  std::vector<AtomRecord<P>> records;
  std::vector<int> counts;
};

template <class P>
DealtAtoms<P> deal_atoms(const StartingAtoms<P>& start, PrototypeLookup prototypes, const DomainLayout& layout,
                         int ranks) {
  const auto anchor_of = [&](int atom) { return start(atom + prototypes.of(atom).to_anchor).position; };
  const auto owner_of = [&](Position<P> anchor) { return layout.grid.owner<P>(layout.slices.starts.data(), anchor); };
  DealtAtoms<P> dealt{std::vector<AtomRecord<P>>(layout.atom_count), std::vector<int>(ranks)};
  std::vector<int> next(ranks);
  for (int atom = 0; atom < layout.atom_count; ++atom) ++dealt.counts[ranks > 1 ? owner_of(anchor_of(atom)) : 0];
  std::exclusive_scan(dealt.counts.begin(), dealt.counts.end(), next.begin(), 0);

  for (int atom = 0; atom < layout.atom_count; ++atom) {
    const Position<P> anchor = anchor_of(atom);
    const AtomRecord<P> own = start(atom);
    dealt.records[next[owner_of(anchor)]++] =
        AtomRecord<P>::at(own.place().by_image(layout.grid.home_image<P>(own.position, anchor)), atom, own.velocity);
  }
  return dealt;
}

}  // namespace tessera
