#include "formats/gromacs/topology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "formats/gromacs/force_field.hpp"
#include "formats/gromacs/free_energy/perturbed_terms.hpp"
#include "formats/gromacs/free_energy/state_b.hpp"
#include "formats/input_faults.hpp"
#include "formats/lj_table.hpp"
#include "formats/text.hpp"
#include "model/end_states.hpp"

namespace tessera {
namespace {

// A topology's parts, in the order that they must have.
struct Outline {
  Sections force_field;
  Sections all_molecules;
  std::map<std::string_view, Sections> molecules;
  Sections system;
  Sections between_molecules;
};

bool is_system_directive(std::string_view directive) { return directive == "system" || directive == "molecules"; }

// Removes and returns the first `least` sections, and those after them whose directive `belongs`.
Sections take_sections(Sections& rest, std::size_t least, bool (*belongs)(std::string_view)) {
  while (least < rest.size() && belongs(rest[least].directive)) ++least;
  return std::exchange(rest, rest.subspan(least)).first(least);
}

void add_molecule(Outline& outline, Sections sections) {
  const Section& head = sections.front();
  if (head.lines.empty()) head.header.fail("the molecule has no name; add a line with its name and nrexcl");
  if (head.lines.size() > 1) head.lines[1].fail("[ moleculetype ] takes one line; put [ atoms ] before this one");
  const Fields fields(head.lines.front());
  const auto [entry, is_new] = outline.molecules.try_emplace(fields.word(0, "the name"), sections);
  if (!is_new) {
    fields.fail(fmt::format("molecule {} was defined at {}; remove or rename one of them", excerpt(entry->first),
                            entry->second.front().lines.front().where().text()));
  }
}

[[noreturn]] void reject_stray(const Section& section) {
  const auto& [directive, header, lines] = section;
  const std::string name = excerpt(header.text);
  if (is_force_field_directive(directive))
    header.fail(name + " is too late; move it before the first [ moleculetype ]");
  if (is_molecule_directive(directive))
    header.fail(name + " is outside a molecule; move it after its [ moleculetype ]");
  if (directive == "moleculetype") header.fail(name + " is too late; move it before [ system ]");
  header.fail(name + " is not a topology directive here; check its spelling, and that this file is the topology");
}

Outline outline_of(Sections rest) {
  Outline outline;
  outline.force_field = take_sections(rest, 0, is_force_field_directive);
  const Sections after_force_field = rest;
  while (!rest.empty() && rest.front().directive == "moleculetype") {
    add_molecule(outline, take_sections(rest, 1, is_molecule_directive));
  }
  outline.all_molecules = after_force_field.first(after_force_field.size() - rest.size());
  outline.system = take_sections(rest, 0, is_system_directive);
  if (!rest.empty() && rest.front().directive == "intermolecularinteractions") {
    outline.between_molecules = take_sections(rest, 1, is_molecule_directive);
  }
  if (!rest.empty()) reject_stray(rest.front());
  return outline;
}

// Case counts only where it has to.
Sections find_molecule(const Outline& outline, const Fields& fields) {
  const std::string_view name = fields.word(0, "the molecule");
  if (const auto exact = outline.molecules.find(name); exact != outline.molecules.end()) return exact->second;
  const auto is_alike = [&](const auto& entry) { return equal_ignoring_case(entry.first, name); };
  if (std::ranges::count_if(outline.molecules, is_alike) != 1) {
    fields.fail(fmt::format("no [ moleculetype ] is named {}; check the name, or include its .itp", excerpt(name)));
  }
  return std::ranges::find_if(outline.molecules, is_alike)->second;
}

class SystemBuilder {
 public:
  SystemBuilder(const TopologyContext& context, const MoleculeOptions& options)
      : context_(context), options_(options) {}

  Topology build(const Outline& outline, const std::optional<TopologyLine>& wall_types) {
    for (const Section& section : outline.system) {
      for (const TopologyLine& line : section.lines) {
        if (section.directive == "molecules") {
          faults_.attempt([&] { add_block(outline, Fields(line)); });
        } else if (system_.title.empty()) {
          system_.title = line.text;
        }
      }
    }
    faults_.throw_if_any();
    for (const Section& section : outline.between_molecules) {
      for (const TopologyLine& line : section.lines) faults_.attempt([&] { add_between_molecules(section, line); });
    }
    faults_.throw_if_any();
    if (wall_types) add_wall_types(Fields(*wall_types));
    fill_lj_table();
    keep_used_cmap_grids(system_, [&](int number) { return context_.force_field->cmap_types().grid(number); });
    return {std::move(system_), std::move(restraints_), std::move(bonds_)};
  }

 private:
  static constexpr int kFaulty = -1;  // in place of a molecule type

  void add_block(const Outline& outline, const Fields& fields) {
    const Sections definition = find_molecule(outline, fields);
    const int count = fields.integer(1, "the number of molecules", 0, kMaxAtoms);
    if (count == 0) return;
    const auto [entry, is_new] = type_of_definition_.try_emplace(definition.data(), kFaulty);
    if (is_new) {
      add_molecule_type(definition);
      entry->second = static_cast<int>(system_.molecule_types.size()) - 1;
    }
    if (entry->second == kFaulty) return;
    const std::int64_t atoms = atoms_ + count * std::ssize(system_.molecule_types[entry->second].atoms);
    if (atoms > kMaxAtoms) fields.fail(fmt::format("the system grows past {} atoms here; make it smaller", kMaxAtoms));
    block_starts_.push_back(static_cast<int>(std::exchange(atoms_, atoms)));
    system_.blocks.push_back({entry->second, count});
  }

  void add_molecule_type(Sections definition) {
    auto [molecule, atom_types, restraints, bonds] = build_molecule(definition, context_, options_);
    for (std::size_t number = 0; number < molecule.atoms.size(); ++number) {
      Atom& atom = molecule.atoms[number];
      atom.lj_type = lj_type_of(atom_types[0][number]);
      if (atom.ends) atom.ends->lj_types = {atom.lj_type, lj_type_of(atom_types[1][number])};
    }
    if (std::ssize(used_types_) > kMaxLennardJonesTypes) {
      throw InputError(molecule.defined_at,
                       fmt::format("the system has over {} atom types with this molecule; share types among atoms",
                                   kMaxLennardJonesTypes));
    }
    system_.molecule_types.push_back(std::move(molecule));
    restraints_.push_back(std::move(restraints));
    bonds_.push_back(std::move(bonds));
  }

  int lj_type_of(const AtomType* type) {
    const auto [entry, is_new] = lj_type_of_.try_emplace(type, used_types_.size());
    if (is_new) used_types_.push_back(type);
    return entry->second;
  }

  [[nodiscard]] const Atom& global_atom(int number) const {
    const auto block = std::ranges::upper_bound(block_starts_, number) - block_starts_.begin() - 1;
    const std::vector<Atom>& atoms = system_.molecule_types[system_.blocks[block].type].atoms;
    return atoms[(number - block_starts_[block]) % atoms.size()];
  }

  // Valid until the Lennard-Jones types are merged.
  [[nodiscard]] TermAtomSource all_atoms(int end) const {
    return {static_cast<int>(atoms_), [this, end](int number) {
              const Atom& atom = global_atom(number);
              return TypedAtom{used_types_[ends_of(atom).lj_types[end]], atom.residue_name};
            }};
  }

  void add_between_molecules(const Section& section, const TopologyLine& line) {
    if (find_term_form(section.directive) == nullptr) {
      line.fail("only bonded terms can be between molecules; move this line into a [ moleculetype ]");
    }
    const double charge_scale = context_.force_field->pair_charge_scale();
    const auto is_perturbed = [&](int number) { return global_atom(number).ends.has_value(); };
    for (const TermLine& term :
         read_terms_of_both_states(section, Fields(line), {all_atoms(0), all_atoms(1)}, context_)) {
      if (makes_exclusions(term.kind) || is_constraint(term.kind)) {
        line.fail("molecules cannot be bonded or constrained to each other; use bond function 6, or merge them");
      }
      if (options_.perturbs &&
          add_perturbed_term(term, charge_scale, is_perturbed, system_.perturbed_between_molecules))
        continue;
      add_term(term, charge_scale, system_.between_molecules);
    }
  }

  void add_wall_types(const Fields& names) {
    for (std::size_t side = 0; side < names.size(); ++side) {
      system_.wall_types.push_back(static_cast<int>(used_types_.size()));
      used_types_.push_back(&context_.force_field->atom_type(names, side));
    }
  }

  void fill_lj_table() {
    system_.lj.types = static_cast<int>(used_types_.size());
    for (const AtomType* const a : used_types_) {
      for (const AtomType* const b : used_types_) {
        system_.lj.pairs.push_back(context_.force_field->lennard_jones(*a, *b));
      }
    }
    merge_equal_lj_types(system_);
  }

  TopologyContext context_;
  const MoleculeOptions& options_;
  InputFaults faults_;
  System system_;
  std::vector<std::vector<RestraintLine>> restraints_;
  std::vector<AtomGraph> bonds_;
  std::vector<int> block_starts_;
  std::int64_t atoms_ = 0;
  std::map<const Section*, int> type_of_definition_;
  std::map<const AtomType*, int> lj_type_of_;
  std::vector<const AtomType*> used_types_;
};

}  // namespace

Topology read_topology(const std::filesystem::path& path, const TopologyOptions& options, Messages& messages) {
  const std::vector<Section> sections = preprocess(path, options.preprocessor, messages);
  if (sections.empty()) {
    throw InputError({path.string()}, "has no [ directives ], so it is not a GROMACS topology; give a .top file");
  }
  const Outline outline = outline_of(sections);
  const ForceField force_field(outline.force_field, messages);
  const LeapOrder leap_order(outline.all_molecules, force_field);
  Topology topology =
      SystemBuilder({&force_field, &leap_order, &messages}, options.molecules).build(outline, options.wall_types);
  if (topology.system.blocks.empty()) {
    throw InputError({path.string()}, "lists no molecules; end it with [ molecules ], or check that it is complete");
  }
  return topology;
}

}  // namespace tessera
