#include "formats/gromacs/force_field.hpp"

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "core/math.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kSeriesFunction = 9;
constexpr double kRepulsionPower = 12;

// The bonded type and the atomic number are both optional, so only this column tells the layout.
std::size_t particle_type_column(const Fields& fields) {
  for (const std::size_t column : {5, 3, 4}) {
    const std::string_view word = column < fields.size() ? fields.word(column, "the particle type") : "";
    if (word.size() == 1 && is_letter(word.front())) return column;
  }
  fields.fail("the particle type is missing; write: name [bonded type] [atomic number] mass charge A V W");
}

bool has_two_names(const Fields& dihedral_type) {
  const std::string_view third = dihedral_type.word(2, "the function");
  return third.size() == 1 && is_digit(third.front());
}

}  // namespace

std::vector<std::string_view> names_for(TermKind kind, AtomTypes types) {
  std::vector<std::string_view> names;
  for (const AtomType* const type : types) names.push_back(kind == TermKind::kPair ? type->name : type->bonded_name);
  return names;
}

bool is_force_field_directive(std::string_view directive) {
  const TermForm* const form = find_term_form(directive);
  return form != nullptr
             ? form->types_directive == directive
             : lists_word("defaults atomtypes nonbondparams implicitgenbornparams implicitsurfaceparams", directive);
}

ForceField::ForceField(Sections sections, Messages& messages) {
  for (const Section& section : sections) {
    if (section.directive != "defaults" && defaults_line_ == nullptr) {
      section.header.fail("[ defaults ] must come first; include the force field before this line");
    }
    for (const TopologyLine& line : section.lines) {
      const Fields fields(line);
      if (section.directive == "defaults") {
        read_defaults(fields);
      } else if (section.directive == "atomtypes") {
        read_atom_type(fields, messages);
      } else if (section.directive == "nonbondparams") {
        read_lj_override(fields, messages);
      } else if (section.directive == "cmaptypes") {
        cmap_types_.define(fields, messages);
      } else if (find_term_form(section.directive) != nullptr) {
        read_term_type(section.directive, fields, messages);
      }
    }
  }
  term_types_[TermKind::kProper].end_series();
}

void ForceField::read_defaults(const Fields& fields) {
  if (defaults_line_ != nullptr) {
    fields.fail(
        fmt::format("the defaults were given at {}; include only one force field", defaults_line_->where().text()));
  }
  defaults_line_ = &fields.line();
  if (fields.word(0, "nbfunc") != "1" || (fields.size() > 5 && fields.real(5, "the power") != kRepulsionPower)) {
    fields.fail("this non-bonded function is not supported by this version, which has 12-6 Lennard-Jones (nbfunc 1)");
  }
  rule_ = static_cast<CombinationRule>(fields.integer(1, "the combination rule", 1, 3));
  if (fields.size() > 2) {
    const std::string_view answer = fields.word(2, "gen-pairs");
    if (!lists_word("yes y no n", answer))
      fields.fail(fmt::format("gen-pairs is {}; write yes or no", excerpt(answer)));
    generates_pairs_ = lists_word("yes y", answer);
  }
  if (fields.size() > 3) pair_lj_scale_ = fields.real(3, "fudgeLJ");
  if (fields.size() > 4) pair_charge_scale_ = fields.real(4, "fudgeQQ");
}

void ForceField::read_atom_type(const Fields& fields, Messages& messages) {
  const std::size_t particle = particle_type_column(fields);
  const bool has_bonded_name = particle == 5 || (particle == 4 && !parse_integer(fields.word(1, "the bonded type")));
  const AtomType type{.name = fields.word(0, "the name"),
                      .bonded_name = fields.word(has_bonded_name ? 1 : 0, "the bonded type"),
                      .particle = to_lower(fields.word(particle, "the particle type").front()),
                      .mass = fields.real(particle - 2, "the mass"),
                      .charge = fields.real(particle - 1, "the charge"),
                      .lj = {fields.real(particle + 1, "sigma or C6"), fields.real(particle + 2, "epsilon or C12")}};
  if (type.lj.w < 0 || (type.lj.v < 0 && rule_ == CombinationRule::kGeometricCoefficients)) {
    fields.fail("a negative epsilon, C6 or C12 has no geometric mean; correct its sign");
  }
  bonded_names_.insert(type.bonded_name);
  AtomType& entry = atom_types_.try_emplace(type.name, type).first->second;
  if (entry != type) {
    messages.object(
        Check::kRedefinition, fields.line().where(),
        fmt::format("atom type {} replaces a different, earlier one; rename or remove one of them", type.name));
    entry = type;
  }
}

void ForceField::read_lj_override(const Fields& fields, Messages& messages) {
  const std::array names{atom_type(fields, 0).name, atom_type(fields, 1).name};
  if (fields.function(2) != 1) fields.fail("the function differs from nbfunc in [ defaults ]; write 1");
  lj_overrides_.define(names, TermParameters::read(fields, 3, 2, messages), messages);
}

void ForceField::read_term_type(std::string_view directive, const Fields& fields, Messages& messages) {
  const bool is_dihedral = directive == "dihedraltypes";
  const bool is_abbreviated = is_dihedral && has_two_names(fields);
  const TypeNames given = fields.first_words(is_abbreviated ? 2 : find_term_form(directive)->atoms, "atom types");
  const int function = fields.function(given.size());
  const TermForm* const form = find_term_form(directive, function);
  if (form == nullptr) return;  // refused only where a molecule uses it
  check_names(form->kind, given, fields, messages);

  std::vector<std::string_view> names(given.begin(), given.end());
  if (is_abbreviated && form->kind == TermKind::kHarmonicImproper) {
    names = {given[0], kWildcard, kWildcard, given[1]};
  } else if (is_abbreviated) {
    names = {kWildcard, given[0], given[1], kWildcard};
  }
  const TermParameters parameters = TermParameters::read(fields, given.size() + 1, form->parameters, messages);
  if (is_dihedral && function == kSeriesFunction) {
    term_types_[form->kind].add_to_series(names, parameters);
  } else {
    term_types_[form->kind].define(names, parameters, messages);
  }
}

// After a slip in a name, a wildcard or a generated pair would take the line's place.
void ForceField::check_names(TermKind kind, TypeNames names, const Fields& fields, Messages& messages) const {
  for (const std::string_view name : names) {
    if (name == kWildcard || (kind == TermKind::kPair ? atom_types_.contains(name) : bonded_names_.contains(name)))
      continue;
    messages.object(Check::kIgnoredInput, fields.line().where(),
                    fmt::format("type {} is not in [ atomtypes ] before this line; check its spelling", excerpt(name)));
    return;
  }
}

const AtomType& ForceField::atom_type(const Fields& fields, std::size_t column) const {
  const std::string_view name = fields.word(column, "the atom type");
  const auto found = atom_types_.find(name);
  if (found != atom_types_.end()) return found->second;
  fields.fail(fmt::format("atom type {} is unknown; add it to [ atomtypes ] before this line", excerpt(name)));
}

std::span<const TermParameters> ForceField::find_parameters(TermKind kind, AtomTypes types) const {
  if (types.size() == 4) return match_dihedral(kind, types).terms;
  const auto table = term_types_.find(kind);
  if (table == term_types_.end()) return {};
  return table->second.find(names_for(kind, types));
}

TypeTable::Match ForceField::match_dihedral(TermKind kind, AtomTypes types) const {
  const auto table = term_types_.find(kind);
  if (table == term_types_.end()) return {};
  return table->second.find_with_wildcards(names_for(kind, types));
}

LennardJones ForceField::lennard_jones(const TermParameters& parameters) const {
  return coefficients({parameters.values[0], parameters.values[1]});
}

LennardJones ForceField::lennard_jones(const AtomType& a, const AtomType& b) const {
  const auto overrides = lj_overrides_.find(std::array{a.name, b.name});
  return overrides.empty() ? coefficients(combine(a.lj, b.lj)) : lennard_jones(overrides.front());
}

std::optional<LennardJones> ForceField::generated_pair(const AtomType& a, const AtomType& b) const {
  if (!generates_pairs_) return std::nullopt;
  const LennardJones full = lennard_jones(a, b);
  return LennardJones{pair_lj_scale_ * full.c6, pair_lj_scale_ * full.c12};
}

// A negative sigma asks for repulsion only, and passes that on to its pairs.
LennardJonesColumns ForceField::combine(LennardJonesColumns a, LennardJonesColumns b) const {
  const double v =
      rule_ == CombinationRule::kArithmeticSigma ? (std::abs(a.v) + std::abs(b.v)) / 2 : std::sqrt(std::abs(a.v * b.v));
  return {a.v < 0 || b.v < 0 ? -v : v, std::sqrt(a.w * b.w)};
}

LennardJones ForceField::coefficients(LennardJonesColumns columns) const {
  if (rule_ == CombinationRule::kGeometricCoefficients) return {columns.v, columns.w};
  const auto [sigma, epsilon] = columns;
  const double sigma6 = square(sigma * sigma * sigma);
  return {sigma < 0 ? 0 : 4 * epsilon * sigma6, 4 * epsilon * square(sigma6)};
}

}  // namespace tessera
