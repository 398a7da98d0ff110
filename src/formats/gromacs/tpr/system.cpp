#include "formats/gromacs/tpr/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/gromacs/cmap_types.hpp"
#include "formats/gromacs/free_energy/perturbed_terms.hpp"
#include "formats/gromacs/rigid_parts.hpp"
#include "formats/gromacs/virtual_sites.hpp"
#include "formats/lj_table.hpp"
#include "formats/text.hpp"
#include "model/end_states.hpp"

namespace tessera::tpr {
namespace {

constexpr double degrees(double angle) { return angle / radians(1); }

// For messages, in place of a line.
TopologyLine place_in(const Location& file, std::string_view part) {
  return {"", std::make_shared<const std::string>(fmt::format("{}: {}", file.source, part))};
}

const TermForm* form_of(const ParameterSet& set) {
  return find_term_form(plain_spelling(set.function->directive), set.function->function);
}

std::array<double, kMaxTermParameters> as_in_a_topology(TermKind kind, const std::vector<double>& stored) {
  std::array<double, kMaxTermParameters> values{};
  std::ranges::copy(stored, values.begin());
  double& rest = values.front();
  if (kind == TermKind::kQuarticBond) rest = std::sqrt(std::abs(rest));
  if (kind == TermKind::kCosineAngle) rest = degrees(std::acos(std::clamp(rest, -1.0, 1.0)));
  if (kind != TermKind::kFourier) return values;
  const std::vector<double>& c = stored;  // of the first to the fourth power
  return {-2 * c[0] - 1.5 * c[2], -c[1] - c[3], -c[2] / 2, -c[3] / 4};
}

TermLine term_line(const TermForm& form, const Term& term, const ParameterSet& set, const TopologyLine& place) {
  TermParameters parameters{as_in_a_topology(form.kind, set.values), &place};
  if (!set.in_state_b.empty()) parameters.state_b = as_in_a_topology(form.kind, set.in_state_b);
  return {form.kind, term.atoms, parameters, &place};
}

class MoleculeBuilder {
 public:
  MoleculeBuilder(const Topology& topology, const Molecule& stored, bool perturbs, const Location& file)
      : topology_(topology), perturbs_(perturbs), place_(place_in(file, "molecule " + stored.name)) {
    molecule.name = stored.name;
    molecule.defined_at = place_.where();
    molecule.atoms = stored.atoms;
    for (Atom& atom : molecule.atoms) {
      if (!perturbs || !ends_differ(atom)) atom.ends.reset();
      if (atom.ends && atom.ends->lj_types[1] >= topology.lj_types) place_.fail("a type of state B is out of range");
    }
    molecule.exclusions = build_exclusions(AtomGraph(stored.atoms.size()), 0, stored.exclusions, place_.where());
    for (const Term& term : stored.terms) add(term, topology.parameters[term.parameters]);
    for (auto& [atom, site] : centres_)
      sites_.define({.site = std::move(site), .is_centre = true, .line = &place_}, molecule.atoms);
    molecule.virtual_sites = sites_.build({}, {});
    for (int atom = 0; atom < std::ssize(molecule.atoms); ++atom) {
      if (molecule.atoms[atom].mass == 0 && !sites_.contains(atom))
        place_.fail(fmt::format("atom {} is massless, and nothing constructs it; give it a mass", atom + 1));
    }
  }

  MoleculeType molecule;
  std::vector<RestraintLine> restraints;

 private:
  void add(const Term& term, const ParameterSet& set) {
    const std::string_view directive = set.function->directive;
    const std::vector<double>& values = set.values;
    const std::vector<int>& atoms = term.atoms;
    if (const TermForm* form = form_of(set)) {
      const TermLine line = term_line(*form, term, set, place_);
      if (is_constraint(line.kind)) rigid_.add_constraint(line);
      if (line.kind == TermKind::kConnection) molecule.has_connections = true;
      const auto is_perturbed = [&](int atom) { return molecule.atoms[atom].ends.has_value(); };
      if (perturbs_ && add_perturbed_term(line, topology_.pair_charge_scale, is_perturbed, molecule.perturbed)) return;
      add_term(line, topology_.pair_charge_scale, molecule);
    } else if (set.function->number == kKeptPair) {
      if (!perturbs_) place_.fail("[ pairs_nb ] is not supported by this version, except from couple-moltype");
      molecule.perturbed.pairs.push_back({{atoms[0], atoms[1]},
                                          PerturbedPair::Kind::kKept,
                                          values[0] * values[1],
                                          {values[2], values[2]},
                                          {values[3], values[3]}});
    } else if (directive == "settles") {
      rigid_.add_water({atoms[0], atoms[1], atoms[2]}, {values[0], values[1]}, place_);
    } else if (directive == "position_restraints") {
      add_restraint(atoms[0], set);
    } else if (directive == "virtual_sitesn") {
      VirtualSite& site =
          centres_.try_emplace(atoms[0], VirtualSite{atoms[0], Construction::kLinear, {}, {}}).first->second;
      site.parents.push_back(atoms[1]);
      site.parameters.push_back(values[0]);
    } else {
      add_site(atoms, set);
    }
  }

  void add_restraint(int atom, const ParameterSet& set) {
    const std::vector<double>& values = set.values;
    PositionRestraint restraint{.atom = atom, .reference = {}, .stiffness = {values[0], values[1], values[2]}};
    if (set.function->function == 2) {
      if (values[0] < 1 || values[0] > kFlatBottomGeometries) place_.fail("a flat bottom's geometry is not known");
      restraint = flat_bottomed_restraint(atom, static_cast<int>(values[0]), values[1], values[2]);
    }
    if (const std::vector<double>& in_b = set.in_state_b; perturbs_ && !in_b.empty())
      restraint.stiffness_change = Vec3d{in_b[0], in_b[1], in_b[2]} - restraint.stiffness;
    if (holds_in_some_state(restraint)) restraints.push_back({restraint, place_.where()});
  }

  void add_site(const std::vector<int>& atoms, const ParameterSet& set) {
    VirtualSite site{atoms[0],
                     construction_of(atoms.size() - 1, set.function->function),
                     {atoms.begin() + 1, atoms.end()},
                     set.values};
    // The file has its offsets along the first bond and across it.
    if (site.construction == Construction::kFixedAngle)
      site.parameters = {degrees(std::atan2(set.values[1], set.values[0])), std::hypot(set.values[0], set.values[1])};
    sites_.define({.site = std::move(site), .line = &place_}, molecule.atoms);
  }

  const Topology& topology_;
  bool perturbs_;
  TopologyLine place_;
  RigidParts rigid_{molecule};
  SiteDefinitions sites_;
  std::map<int, VirtualSite> centres_;
};

void add_between_molecules(const Topology& topology, bool perturbs, const Location& file, System& system) {
  const TopologyLine place = place_in(file, "[ intermolecular_interactions ]");
  for (const Term& term : topology.between_molecules) {
    const ParameterSet& set = topology.parameters[term.parameters];
    const TermForm* form = form_of(set);
    if (form == nullptr || is_constraint(form->kind))
      place.fail(fmt::format("[ {} ] is not supported here by this version", set.function->directive));
    const TermLine line = term_line(*form, term, set, place);
    // A pair whose atoms are not perturbed is just as right among the perturbed ones.
    const auto may_be_perturbed = [](int /*atom*/) { return true; };
    if (perturbs &&
        add_perturbed_term(line, topology.pair_charge_scale, may_be_perturbed, system.perturbed_between_molecules))
      continue;
    add_term(line, topology.pair_charge_scale, system.between_molecules);
  }
}

LennardJonesTable lj_table(const Topology& topology) {
  LennardJonesTable table{topology.lj_types, {}};
  for (int pair = 0; pair < table.types * table.types; ++pair)
    table.pairs.push_back({topology.parameters[pair].values[0], topology.parameters[pair].values[1]});
  return table;
}

}  // namespace

tessera::Topology interpret(const Topology& topology, bool perturbs, const Location& file) {
  tessera::Topology result;
  System& system = result.system;
  system.title = topology.title;
  std::map<int, int> new_type;
  for (const Block& block : topology.blocks) {
    const auto [type, count] = block.molecules;
    if (count == 0) continue;
    const auto [entry, is_new] = new_type.try_emplace(type, system.molecule_types.size());
    if (is_new) {
      MoleculeBuilder built(topology, topology.molecules[type], perturbs, file);
      system.molecule_types.push_back(std::move(built.molecule));
      result.restraints.push_back(std::move(built.restraints));
    }
    if (!result.restraints[entry->second].empty() && block.references.empty())
      throw InputError(file, "the position restraints have no references; make the file again with grompp -r");
    if (perturbs && !block.references_in_b.empty() && block.references_in_b != block.references)
      throw InputError(file, "position restraints with other references in state B are not supported by this version");
    system.blocks.push_back({entry->second, count});
  }
  add_between_molecules(topology, perturbs, file, system);
  system.lj = lj_table(topology);
  system.wall_types = topology.wall_types;
  merge_equal_lj_types(system);
  keep_used_cmap_grids(system, [&](int number) { return topology.cmap_grids[number]; });
  return result;
}

}  // namespace tessera::tpr
