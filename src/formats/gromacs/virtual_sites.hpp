#pragma once

#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/gromacs/site_geometry.hpp"
#include "formats/gromacs/terms.hpp"
#include "model/system.hpp"

namespace tessera {

bool is_virtual_site_directive(std::string_view directive);
// Of a supported function of [ virtual_sites1 ] to [ virtual_sites4 ].
Construction construction_of(std::size_t parents, int function);

// The virtual sites of one molecule type.
class SiteDefinitions {
 public:
  void read(const Section& section, const Fields& fields, std::span<const Atom> atoms);
  void define(const SiteLine& line, std::span<const Atom> atoms);
  [[nodiscard]] bool contains(int atom) const { return sites_.contains(atom); }

  // Each after those that it is built from. Parameters that the lines lack follow from the bonds and angles.
  [[nodiscard]] std::vector<VirtualSite> build(std::span<const TermLine> terms, AtomTypes types) const;
  // Drops the terms that grompp takes to be fixed by the constructions.
  void remove_constant_terms(std::vector<TermLine>& terms) const;

 private:
  using AtomPairs = std::set<std::pair<int, int>>;

  [[nodiscard]] bool is_constant(const TermLine& term, const AtomPairs& constrained) const;
  [[nodiscard]] bool holds_site_to_first_parent(const TermLine& term) const;

  std::map<int, SiteLine> sites_;
};

}  // namespace tessera
