#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "physics/term.hpp"

namespace tessera {

inline constexpr int kMaxTermAtoms = 5;

// A bonded term, a fragment or a virtual site. As a template of a molecule type, its atoms are offsets from the
// first atom's number; on a rank they are slots. Unused places repeat the first.
struct alignas(8) Term {
  static constexpr int kNone = -1;

  std::array<int, kMaxTermAtoms> atoms;
  int parameters;  // kNone in a spare place
};

// The terms of all molecule types: a segment for each kind that has any, and within it by the prototype of the first
// atom.
struct TermTemplates {
  std::vector<Term> terms;
  std::vector<int> starts{0};
  std::vector<int> segments_through;  // for each kind, the number of segments up to and including its own
  std::int64_t count_in_system = 0;

  [[nodiscard]] int segments() const { return segments_through.empty() ? 0 : segments_through.back(); }
  [[nodiscard]] int prototypes() const { return static_cast<int>(starts.size() - 1) / std::max(segments(), 1); }

  // Appends a kind, and returns its distinct parameter sets.
  template <class Kind>
  std::vector<Kind> add(const System& system, const TermContext& context) {
    const std::size_t starts_before = starts.size();
    std::vector<Kind> parameters;
    std::map<std::array<char, sizeof(Kind)>, int> indices;
    const auto index_of = [&](const Kind& kind) {
      const auto [entry, is_new] =
          indices.emplace(std::bit_cast<std::array<char, sizeof(Kind)>>(kind), std::ssize(parameters));
      if (is_new) parameters.push_back(kind);
      return entry->second;
    };

    std::vector<std::int64_t> counts;
    for (const MoleculeType& type : system.molecule_types) {
      auto interactions = Kind::collect(type, context);
      counts.push_back(std::ssize(interactions));
      std::vector<Term> own;
      for (const auto& [atoms, kind] : interactions) {
        static_assert(Kind::kAtoms <= kMaxTermAtoms);
        Term& term = own.emplace_back(Term{{}, index_of(kind)});
        for (int i = 0; i < kMaxTermAtoms; ++i) term.atoms[i] = atoms[i < Kind::kAtoms ? i : 0];
      }
      append(std::move(own), static_cast<int>(type.atoms.size()));
    }

    for (const MoleculeBlock& block : system.blocks) count_in_system += block.count * counts[block.type];
    if (parameters.empty()) starts.resize(starts_before);
    segments_through.push_back(segments() + (parameters.empty() ? 0 : 1));
    return parameters;
  }

 private:
  void append(std::vector<Term> own, int atoms) {
    std::ranges::stable_sort(own, {}, [](const Term& term) { return term.atoms[0]; });
    auto next = own.begin();
    for (int atom = 0; atom < atoms; ++atom) {
      for (; next != own.end() && next->atoms[0] == atom; ++next) {
        for (int& other : terms.emplace_back(*next).atoms) other -= atom;
      }
      starts.push_back(static_cast<int>(terms.size()));
    }
  }
};

}  // namespace tessera
