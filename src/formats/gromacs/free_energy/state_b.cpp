#include "formats/gromacs/free_energy/state_b.hpp"

#include <algorithm>

namespace tessera {
namespace {

using Values = std::array<double, kMaxTermParameters>;

// A pair's line has sigma and epsilon, or whatever the combination rule takes.
Values as_coefficients(const Values& columns, const ForceField& force_field) {
  const LennardJones lj = force_field.lennard_jones(TermParameters{columns});
  return {lj.c6, lj.c12};
}

void read_pair_on_line(TermLine& pair, const Fields& fields, const ForceField& force_field) {
  constexpr std::size_t kFirstColumn = 5;
  if (fields.size() < kFirstColumn + 2) return;
  pair.parameters.state_b = as_coefficients(
      {fields.real(kFirstColumn, "the parameter"), fields.real(kFirstColumn + 1, "the parameter")}, force_field);
}

void read_pair_type(TermLine& pair, const TermAtomSource& in_b, const ForceField& force_field) {
  const std::array types{in_b.atom(pair.atoms[0]).type, in_b.atom(pair.atoms[1]).type};
  const std::span<const TermParameters> found = force_field.find_parameters(TermKind::kPair, types);
  if (!found.empty() && found.front().state_b)
    pair.parameters.state_b = as_coefficients(*found.front().state_b, force_field);
}

void look_up(std::vector<TermLine>& terms, const Section& section, const Fields& fields, const TermAtomSource& in_b,
             const TopologyContext& context) {
  std::vector<TermLine> others;
  try {
    others = read_terms(section, fields, in_b, context);
  } catch (const InputError&) {
    return context.messages->warn(fields.line().where(),
                                  "the force field has no parameters for this term's types in state B, so it keeps "
                                  "those of state A; give both on the line, if that is meant");
  }
  const bool is_series = terms.size() > 1 || others.size() > 1;
  if (is_series && !std::ranges::equal(terms, others, {}, &TermLine::parameters, &TermLine::parameters))
    fields.fail("this dihedral has several terms, and other ones in state B; give each on a line, for both states");
  for (std::size_t i = 0; i < terms.size(); ++i)
    terms[i].parameters.state_b = others[i].parameters.state_b.value_or(others[i].parameters.values);
}

}  // namespace

const AtomType& read_state_b(const Fields& fields, const AtomType& type, const ForceField& force_field, Atom& atom) {
  constexpr std::size_t kColumn = 8;
  if (fields.size() <= kColumn) return type;
  const AtomType& other = force_field.atom_type(fields, kColumn);
  const double charge = fields.size() > kColumn + 1 ? fields.real(kColumn + 1, "the charge in state B") : other.charge;
  const double mass = fields.size() > kColumn + 2 ? fields.real(kColumn + 2, "the mass in state B") : other.mass;
  if (&other != &type || charge != atom.charge || mass != atom.mass)
    atom.ends = AtomEnds{{}, {atom.charge, charge}, {atom.mass, mass}};
  return other;
}

std::vector<TermLine> read_terms_of_both_states(const Section& section, const Fields& fields,
                                                const std::array<TermAtomSource, 2>& sources,
                                                const TopologyContext& context) {
  std::vector<TermLine> terms = read_terms(section, fields, sources[0], context);
  TermLine& first = terms.front();
  const bool is_pair = first.kind == TermKind::kPair;
  if (fields.size() > first.atoms.size() + 1) {
    if (is_pair) read_pair_on_line(first, fields, *context.force_field);
    return terms;
  }
  const auto changes_type = [&](int atom) { return sources[0].atom(atom).type != sources[1].atom(atom).type; };
  // As in GROMACS, a CMAP term has no state B.
  if (first.kind != TermKind::kCmap && std::ranges::any_of(first.atoms, changes_type))
    look_up(terms, section, fields, sources[1], context);
  if (is_pair) read_pair_type(first, sources[1], *context.force_field);
  return terms;
}

}  // namespace tessera
