#include "formats/gromacs/virtual_sites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "formats/text.hpp"

namespace tessera {
namespace {

using enum Construction;

constexpr int kMaxFunction = 4;
constexpr std::size_t kMaxParents = 1000;

struct SiteForm {
  std::size_t parents;
  int function;
  Construction construction;
  std::size_t parameters;
};

constexpr auto kSiteForms = std::to_array<SiteForm>({
    {1, 1, kLinear, 0},
    {2, 1, kLinear, 1},
    {2, 2, kFixedDistance2, 1},
    {3, 1, kLinear, 2},
    {3, 2, kFixedDistance3, 2},
    {3, 3, kFixedAngle, 2},
    {3, 4, kOutOfPlane, 3},
    {4, 2, kNormal, 3},
});

const SiteForm* find_site_form(std::size_t parents, int function) {
  return std::ranges::find_if(kSiteForms,
                              [&](const SiteForm& f) { return f.parents == parents && f.function == function; });
}

SiteLine read_construction(const Section& section, const Fields& fields, int atom_count) {
  const std::size_t parents = section.directive.back() - '0';
  const std::vector<int> atoms = read_atoms(fields, 1 + parents, atom_count);
  std::size_t column = atoms.size();
  const int function =
      column < fields.size() ? fields.integer(column++, "the function", -kMaxFunction, kMaxFunction) : 1;
  const SiteForm* const form = find_site_form(parents, std::abs(function));
  if (form == kSiteForms.end() ||
      (function < 0 && form->construction != kFixedAngle && form->construction != kOutOfPlane)) {
    fields.refuse(fmt::format("function {} of {}", function, section.header.text));
  }

  SiteLine site{.site = {atoms[0], form->construction, {atoms.begin() + 1, atoms.end()}, {}},
                .lacks_parameters = column == fields.size() && form->parameters > 0,
                .is_mirrored = function < 0,
                .line = &fields.line()};
  if (!site.lacks_parameters && fields.size() - column != form->parameters) {
    fields.fail(fmt::format("this construction has {} parameters; give that many", form->parameters));
  }
  while (column < fields.size()) site.site.parameters.push_back(fields.real(column++, "the parameter"));
  return site;
}

// A line of [ virtual_sitesn ].
SiteLine read_centre(const Fields& fields, std::span<const Atom> atoms) {
  enum Weighting { kEqual = 1, kByMass = 2, kAsListed = 3 };
  const int atom_count = static_cast<int>(atoms.size());
  VirtualSite site{fields.atom(0, atom_count), kLinear, {}, {}};
  const int weighting = fields.integer(1, "the function", kEqual, kAsListed);
  for (std::size_t column = 2; column < fields.size();) {
    const int parent = site.parents.emplace_back(fields.atom(column++, atom_count));
    const double unlisted = weighting == kByMass ? atoms[parent].mass : 1;
    site.parameters.push_back(weighting == kAsListed ? fields.real(column++, "the weight") : unlisted);
  }
  if (site.parents.size() > kMaxParents)
    fields.fail(fmt::format("the site has over {} parents; list fewer", kMaxParents));
  const double total = std::accumulate(site.parameters.begin(), site.parameters.end(), 0.0);
  if (total < 1 / kMaxInputMagnitude) fields.fail("the weights have no positive sum; list atoms that have weight");
  for (double& weight : site.parameters) weight /= total;
  return {.site = std::move(site), .is_centre = true, .line = &fields.line()};
}

// From the parameters of the file to those of the model.
VirtualSite finish(const SiteLine& line, const SiteGeometry& geometry) {
  VirtualSite site = line.site;
  if (line.is_centre) return site;
  std::vector<double>& values = site.parameters;
  if (line.lacks_parameters) values = geometry.parameters(line);
  const double side = line.is_mirrored && line.lacks_parameters ? -1 : 1;
  if (site.construction == kLinear)
    values.insert(values.begin(), 1 - std::accumulate(values.begin(), values.end(), 0.0));
  if (site.construction == kFixedAngle) values = {values[1], side * radians(values[0])};
  if (site.construction == kOutOfPlane) values[2] *= side;
  return site;
}

// To the first parent. grompp does not count 2fd among these.
bool keeps_distance(const VirtualSite* site) {
  return site->construction == kFixedDistance3 || site->construction == kFixedAngle || site->construction == kNormal;
}

bool keeps_angle(const VirtualSite* site) { return site->construction == kFixedAngle; }

bool all_among(std::span<const int> atoms, std::span<const int> others) {
  return std::ranges::all_of(atoms, [&](int atom) { return std::ranges::count(others, atom) > 0; });
}

}  // namespace

bool is_virtual_site_directive(std::string_view directive) {
  return lists_word(
      "virtualsites1 virtualsites2 virtualsites3 virtualsites4 virtualsitesn dummies1 dummies2 dummies3 dummies4 "
      "dummiesn",
      directive);
}

Construction construction_of(std::size_t parents, int function) {
  return find_site_form(parents, function)->construction;
}

void SiteDefinitions::read(const Section& section, const Fields& fields, std::span<const Atom> atoms) {
  define(section.directive.ends_with('n') ? read_centre(fields, atoms)
                                          : read_construction(section, fields, static_cast<int>(atoms.size())),
         atoms);
}

void SiteDefinitions::define(const SiteLine& line, std::span<const Atom> atoms) {
  const int atom = line.site.atom;
  if (atoms[atom].mass != 0)
    line.line->fail(fmt::format("virtual site {} has a mass; make it 0 in [ atoms ]", atom + 1));
  if (const auto [entry, is_new] = sites_.try_emplace(atom, line); !is_new) {
    line.line->fail(fmt::format("site {} was constructed at {}; remove one of the lines", atom + 1,
                                entry->second.line->where().text()));
  }
}

std::vector<VirtualSite> SiteDefinitions::build(std::span<const TermLine> terms, AtomTypes types) const {
  if (sites_.empty()) return {};
  std::map<int, int> unbuilt_parents;
  std::map<int, std::vector<int>> children;
  std::vector<int> order;
  for (const auto& [atom, line] : sites_) {
    for (const int parent : line.site.parents) {
      if (!contains(parent)) continue;
      ++unbuilt_parents[atom];
      children[parent].push_back(atom);
    }
    if (!unbuilt_parents.contains(atom)) order.push_back(atom);
  }

  const SiteGeometry geometry(terms, types);
  std::vector<VirtualSite> built;
  while (built.size() < order.size()) {
    const int atom = order[built.size()];
    built.push_back(finish(sites_.at(atom), geometry));
    for (const int child : children[atom]) {
      if (--unbuilt_parents[child] == 0) order.push_back(child);
    }
  }
  for (const auto& [atom, count] : unbuilt_parents) {
    if (count > 0)
      sites_.at(atom).line->fail("this site depends on one that is built from itself; correct the parents");
  }
  return built;
}

void SiteDefinitions::remove_constant_terms(std::vector<TermLine>& terms) const {
  if (sites_.empty()) return;
  AtomPairs constrained;
  for (const TermLine& term : terms) {
    if (is_constraint(term.kind)) constrained.insert(std::minmax(term.atoms[0], term.atoms[1]));
  }
  std::erase_if(
      terms, [&](const TermLine& term) { return holds_site_to_first_parent(term) || is_constant(term, constrained); });
}

bool SiteDefinitions::holds_site_to_first_parent(const TermLine& term) const {
  const auto holds = [&](int atom, int other) {
    if (!contains(atom) || contains(other)) return false;
    const VirtualSite& site = sites_.at(atom).site;
    return site.parents[0] == other &&
           (keeps_distance(&site) || (site.construction == kOutOfPlane && is_constraint(term.kind)));
  };
  return (is_bond(term.kind) || is_constraint(term.kind)) &&
         (holds(term.atoms[0], term.atoms[1]) || holds(term.atoms[1], term.atoms[0]));
}

// Such a term has only sites with the same parents, and those parents.
bool SiteDefinitions::is_constant(const TermLine& term, const AtomPairs& constrained) const {
  std::vector<const VirtualSite*> sites;
  std::vector<int> real_atoms;
  for (const int atom : term.atoms) {
    if (!contains(atom)) {
      real_atoms.push_back(atom);
    } else if (const SiteLine& line = sites_.at(atom); !line.is_centre) {
      sites.push_back(&line.site);
    }
  }
  if (sites.empty()) return false;
  const std::span<const int> parents = sites.front()->parents;
  const bool is_dihedral = term.kind == TermKind::kProper || term.kind == TermKind::kHarmonicImproper;
  const auto has_these_parents = [&](const VirtualSite* site) {
    // In a dihedral, grompp overlooks a site with another number of parents.
    return site->parents.size() == parents.size() ? all_among(site->parents, parents) : is_dihedral;
  };
  if (!all_among(real_atoms, parents) || !std::ranges::all_of(sites, has_these_parents)) return false;

  if (is_dihedral) return true;
  if (!is_bond(term.kind) && !is_constraint(term.kind) && !is_angle(term.kind)) return false;
  if (std::ranges::all_of(sites, is_angle(term.kind) ? keeps_angle : keeps_distance) &&
      all_among(real_atoms, parents.first(2))) {
    return true;
  }
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if (!constrained.contains(std::minmax(parents[i], parents[(i + 1) % parents.size()]))) return false;
  }
  return true;
}

}  // namespace tessera
