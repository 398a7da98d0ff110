#include "formats/gromacs/molecule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/gromacs/free_energy/perturbed_terms.hpp"
#include "formats/gromacs/free_energy/state_b.hpp"
#include "formats/gromacs/rigid_parts.hpp"
#include "formats/gromacs/virtual_sites.hpp"
#include "formats/input_faults.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kMaxExclusionDepth = 100;

constexpr std::string_view kUnsupportedDirectives =
    "pairsnb orientationrestraints polarization waterpolarization tholepolarization";

int residue_number(const Fields& fields) {
  std::string_view text = fields.word(2, "the residue number");
  if (is_letter(text.back())) text.remove_suffix(1);  // an insertion code
  const auto number = parse_integer(text);
  if (number && std::in_range<int>(*number)) return static_cast<int>(*number);
  fields.fail("column 3 is not a residue number; write: nr type resnr residue atom cgnr charge mass");
}

class MoleculeBuilder {
 public:
  MoleculeBuilder(const TopologyContext& context, const MoleculeOptions& options)
      : context_(context), options_(options) {}

  TypedMolecule build(Sections sections) {
    const Fields header(sections.front().lines.front());
    molecule_.name = header.word(0, "the name");
    molecule_.defined_at = header.line().where();
    const int exclusion_depth = header.integer(1, "nrexcl", 0, kMaxExclusionDepth);
    faults_.attempt([&] {
      for (const Section& section : sections.subspan(1)) add_section(section);
    });
    faults_.throw_if_any();
    if (molecule_.atoms.empty()) header.fail("this molecule has no atoms; add its [ atoms ]");
    check_particles();

    molecule_.exclusions = build_exclusions(bonds_, exclusion_depth, listed_exclusions_, molecule_.defined_at);
    molecule_.virtual_sites = sites_.build(terms_, atom_types_[0]);
    sites_.remove_constant_terms(terms_);
    if (options_.coupling && options_.coupling->applies_to(molecule_.name))
      couple_molecule(*options_.coupling, *context_.force_field, terms_, atom_types_, molecule_);
    const double charge_scale = context_.force_field->pair_charge_scale();
    const auto is_perturbed = [&](int atom) { return molecule_.atoms[atom].ends.has_value(); };
    for (const TermLine& term : terms_) {
      if (is_constraint(term.kind)) rigid_.add_constraint(term);
      if (term.kind == TermKind::kConnection) molecule_.has_connections = true;
      if (options_.perturbs && add_perturbed_term(term, charge_scale, is_perturbed, molecule_.perturbed)) continue;
      add_term(term, charge_scale, molecule_);
    }
    return {std::move(molecule_), std::move(atom_types_), std::move(restraints_), std::move(bonds_)};
  }

 private:
  void add_section(const Section& section) {
    if (section.lines.empty()) return;
    if (section.directive == "distancerestraints" && options_.pass_over_distance_restraints) {
      note_passed_over(section, "disre");
    } else if (section.directive == "orientationrestraints" && options_.pass_over_orientation_restraints) {
      note_passed_over(section, "orire");
    } else if (section.directive == "atoms") {
      // What follows a bad atom cannot be judged.
      for (const TopologyLine& line : section.lines) add_atom(Fields(line));
    } else {
      for (const TopologyLine& line : section.lines) faults_.attempt([&] { add_line(section, Fields(line)); });
    }
  }

  void note_passed_over(const Section& section, std::string_view key) const {
    context_.messages->notes.push_back(
        fmt::format("{}: {} is passed over, since {} = no", section.header.where().text(), section.header.text, key));
  }

  void add_line(const Section& section, const Fields& fields) {
    if (section.directive == "exclusions") {
      const int atom = fields.atom(0, atom_count());
      for (std::size_t i = 1; i < fields.size(); ++i) connect(listed_exclusions_, atom, fields.atom(i, atom_count()));
    } else if (section.directive == "settles") {
      add_rigid_water(fields);
    } else if (section.directive == "positionrestraints") {
      RestraintLine line = read_position_restraint(fields, atom_count());
      if (!options_.perturbs) line.restraint.stiffness_change = {};
      if (holds_in_some_state(line.restraint)) restraints_.push_back(std::move(line));
    } else if (find_term_form(section.directive) != nullptr) {
      add_terms(section, fields);
    } else if (is_virtual_site_directive(section.directive)) {
      sites_.read(section, fields, molecule_.atoms);
    } else {
      fields.refuse(section.header.text);
    }
  }

  [[nodiscard]] int atom_count() const { return static_cast<int>(molecule_.atoms.size()); }

  void add_atom(const Fields& fields) {
    if (fields.integer(0, "the atom number", 1, kMaxAtoms) != atom_count() + 1) {
      fields.fail(fmt::format("this should be atom {}; number the atoms consecutively from 1", atom_count() + 1));
    }
    const AtomType& type = context_.force_field->atom_type(fields, 1);
    // The charge group has no meaning, but without it the mass would pass for the charge.
    if (!parse_integer(fields.word(5, "the charge group"))) fields.fail("column 6 is not a charge group; add one");
    Atom atom{.name = std::string(fields.word(4, "the atom name")),
              .residue_name = std::string(fields.word(3, "the residue name")),
              .residue_number = residue_number(fields),
              .charge = fields.size() > 6 ? fields.real(6, "the charge") : type.charge,
              .mass = fields.size() > 7 ? fields.real(7, "the mass") : type.mass};
    if (atom.mass < 0) fields.fail("the mass is negative; correct it");
    if (type.particle != 'a' && type.particle != 'v' && type.particle != 'd') {
      faults_.attempt([&] { fields.refuse("a particle type other than A, V and D"); });
    }

    atom_types_[0].push_back(&type);
    atom_types_[1].push_back(options_.perturbs ? &read_state_b(fields, type, *context_.force_field, atom) : &type);
    molecule_.atoms.push_back(std::move(atom));
    atom_lines_.push_back(&fields.line());
    bonds_.emplace_back();
    listed_exclusions_.emplace_back();
  }

  void check_particles() const {
    for (int atom = 0; atom < atom_count(); ++atom) {
      if ((molecule_.atoms[atom].mass > 0 && atom_types_[0][atom]->particle == 'a') || sites_.contains(atom)) continue;
      atom_lines_[atom]->fail(
          "this particle is massless or of a virtual type, and nothing constructs it; add it to [ virtual_sites3 ] or "
          "the like, or make it an atom with a mass");
    }
  }

  void add_terms(const Section& section, const Fields& fields) {
    const auto in_state = [&](int end) {
      return TermAtomSource{atom_count(), [this, end](int atom) {
                              return TypedAtom{atom_types_[end][atom], molecule_.atoms[atom].residue_name};
                            }};
    };
    const auto is_hydrogen = [&](int atom) { return to_lower(molecule_.atoms[atom].name.front()) == 'h'; };
    for (TermLine& term : read_terms_of_both_states(section, fields, {in_state(0), in_state(1)}, context_)) {
      if (makes_exclusions(term.kind)) connect(bonds_, term.atoms[0], term.atoms[1]);
      const bool is_rigid = options_.constrain_all_bonds ||
                            (options_.constrain_hydrogen_bonds && std::ranges::any_of(term.atoms, is_hydrogen));
      if (is_rigid && is_bond(term.kind)) term.kind = TermKind::kConstraint;
      terms_.push_back(std::move(term));
    }
  }

  void add_rigid_water(const Fields& fields) {
    const int oxygen = fields.atom(0, atom_count());
    if (oxygen + 2 >= atom_count()) fields.fail("two hydrogens must follow the oxygen; correct the atom number");
    if (fields.function(1) != 1) fields.fail("[ settles ] has only function 1; write: oxygen 1 dOH dHH");
    const WaterGeometry geometry{fields.real(2, "the O-H distance"), fields.real(3, "the H-H distance")};
    rigid_.add_water({oxygen, oxygen + 1, oxygen + 2}, geometry, fields.line());
  }

  TopologyContext context_;
  const MoleculeOptions& options_;
  InputFaults faults_;
  MoleculeType molecule_;
  EndTypes atom_types_;
  std::vector<const TopologyLine*> atom_lines_;
  RigidParts rigid_{molecule_};
  std::vector<TermLine> terms_;
  SiteDefinitions sites_;
  std::vector<RestraintLine> restraints_;
  AtomGraph bonds_;
  AtomGraph listed_exclusions_;
};

}  // namespace

bool is_molecule_directive(std::string_view directive) {
  const TermForm* const form = find_term_form(directive);
  if (form != nullptr) return form->directive == directive;
  return lists_word("atoms exclusions settles positionrestraints", directive) || is_virtual_site_directive(directive) ||
         lists_word(kUnsupportedDirectives, directive);
}

TypedMolecule build_molecule(Sections sections, const TopologyContext& context, const MoleculeOptions& options) {
  return MoleculeBuilder(context, options).build(sections);
}

}  // namespace tessera
