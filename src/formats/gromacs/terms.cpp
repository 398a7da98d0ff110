#include "formats/gromacs/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tessera {
namespace {

constexpr int kMaxMultiplicity = 32;

TermParameters pair_parameters(LennardJones lj, const Fields& fields) { return {{lj.c6, lj.c12}, &fields.line()}; }

TermParameters parameters_on_line(const TermForm& form, const Fields& fields, const TopologyContext& context) {
  const ForceField& force_field = *context.force_field;
  const std::size_t first = form.atoms + 1;
  if (form.kind == TermKind::kCmap) {
    const int grid = fields.integer(first, "the CMAP type", 1, force_field.cmap_types().count()) - 1;
    return {{static_cast<double>(grid)}, &fields.line()};
  }
  if (fields.size() > first + 2 * form.parameters) {
    fields.fail(fmt::format("the line is too long; give {} parameters for state A, and at most as many for B",
                            form.parameters));
  }
  if (form.kind == TermKind::kTorsionRestraint && fields.size() != first + 3 && fields.size() != first + 6) {
    fields.fail("a dihedral restraint has three parameters, and no label or power; write: phi dphi k");
  }
  TermParameters parameters = TermParameters::read(fields, first, form.parameters, *context.messages);
  if (form.kind == TermKind::kPairWithCharges) {
    const LennardJones lj = force_field.lennard_jones({{parameters.values[3], parameters.values[4]}});
    parameters.values[3] = lj.c6;
    parameters.values[4] = lj.c12;
  }
  return form.kind == TermKind::kPair ? pair_parameters(force_field.lennard_jones(parameters), fields) : parameters;
}

TermParameters cmap_by_type(std::span<const TypedAtom> atoms, const Fields& fields, const ForceField& force_field) {
  CmapTypes::Names types;
  CmapTypes::Names residues;
  std::ranges::transform(atoms, types.begin(), [](const TypedAtom& atom) { return atom.type->bonded_name; });
  std::ranges::transform(atoms, residues.begin(), &TypedAtom::residue);
  if (const auto grid = force_field.cmap_types().find(types, residues)) {
    return {{static_cast<double>(*grid)}, &fields.line()};
  }
  fields.fail(fmt::format("[ cmaptypes ] has no grid for {} in residues {}; add it there", fmt::join(types, " "),
                          fmt::join(residues, " ")));
}

std::vector<TermParameters> parameters_by_type(const TermForm& form, std::span<const TypedAtom> atoms,
                                               const Fields& fields, const ForceField& force_field) {
  if (form.kind == TermKind::kCmap) return {cmap_by_type(atoms, fields, force_field)};
  std::vector<const AtomType*> types(atoms.size());
  std::ranges::transform(atoms, types.begin(), &TypedAtom::type);
  const std::span<const TermParameters> found = force_field.find_parameters(form.kind, types);
  if (form.kind == TermKind::kPair) {
    const auto lj =
        found.empty() ? force_field.generated_pair(*types[0], *types[1]) : force_field.lennard_jones(found[0]);
    if (lj) return {pair_parameters(*lj, fields)};
  }
  if (!found.empty()) return {found.begin(), found.end()};
  fields.fail(fmt::format("[ {} ] has no function {} for {}; add it there, or give the parameters on this line",
                          form.types_directive, form.function, fmt::join(names_for(form.kind, types), " ")));
}

template <int N>
std::array<int, N> atoms_of(const TermLine& term) {
  std::array<int, N> atoms{};
  std::ranges::copy(term.atoms, atoms.begin());
  return atoms;
}

Cosine periodic(const TermParameters& parameters, EnergyTerm energy) {
  const auto& values = parameters.values;
  const double multiplicity = values[2];
  if (multiplicity != std::round(multiplicity) || std::abs(multiplicity) > kMaxMultiplicity) {
    parameters.line->fail(
        fmt::format("the multiplicity is {}; write an integer up to {}", multiplicity, kMaxMultiplicity));
  }
  return {radians(multiplicity < 0 ? -values[0] : values[0]), values[1], static_cast<int>(std::abs(multiplicity)),
          energy};
}

// k (1 - cos(n (x - rest))), from the rest angle, k and n.
Cosine angle_restraint(const TermParameters& parameters) {
  Cosine cosine = periodic(parameters, EnergyTerm::kAngleRestraint);
  cosine.phase = cosine.multiplicity * radians(parameters.values[0]) + kPi;
  return cosine;
}

std::array<double, 5> last_five(const std::array<double, kMaxTermParameters>& c, double factor) {
  return {factor * c[1], factor * c[2], factor * c[3], factor * c[4], factor * c[5]};
}

using CosineSeries = std::array<double, 6>;  // the coefficients of cos(n phi)

// The sum of c[n] cos(phi - pi)^n.
CosineSeries ryckaert_bellemans(const std::array<double, kMaxTermParameters>& c) {
  return {c[0] + c[2] / 2 + 3 * c[4] / 8,
          -c[1] - 3 * c[3] / 4 - 5 * c[5] / 8,
          (c[2] + c[4]) / 2,
          -c[3] / 4 - 5 * c[5] / 16,
          c[4] / 8,
          -c[5] / 16};
}

// The sum of c[n - 1] (1 - cos(n (phi - pi))) / 2.
CosineSeries fourier(const std::array<double, kMaxTermParameters>& c) {
  return {(c[0] + c[1] + c[2] + c[3]) / 2, c[0] / 2, -c[1] / 2, c[2] / 2, -c[3] / 2, 0};
}

void add_series(const TermLine& term, CosineSeries series, EnergyTerm energy, BondedInteractions& terms) {
  constexpr double kRoundingError = 1e-12;
  // Each Cosine brings a constant of its own, and that of multiplicity 0 is twice its amplitude.
  for (std::size_t n = 1; n < series.size(); ++n) series[0] -= series[n];
  series[0] /= 2;
  for (int n = 0; n < std::ssize(series); ++n) {
    if (std::abs(series[n]) > kRoundingError) terms.torsions.push_back({atoms_of<4>(term), {0, series[n], n, energy}});
  }
}

FlatWell distance_well(const TermParameters& parameters) {
  const auto& values = parameters.values;
  if (values[0] > values[1] || values[1] > values[2]) {
    parameters.line->fail("the bounds are out of order; write: low up1 up2 k, with low <= up1 <= up2");
  }
  return {std::min(values[0], 0.0), values[0], values[1], values[2], values[3], values[3]};
}

// From the label, the type, the three bounds and a factor on the force constant.
void add_restrained_pair(const TermLine& term, BondedInteractions& terms) {
  const auto& [label, type, low, high, outer_high, factor] = term.parameters.values;
  if (label != std::round(label) || label < 0 || label > std::numeric_limits<int>::max() || (type != 1 && type != 2))
    term.line->fail("the label or the type is not valid; write: i j 1 label type low up1 up2 factor, with type 1 or 2");
  const RestrainedPair pair{distance_well({{low, high, outer_high, factor}, term.line}), static_cast<int>(label),
                            type == 2};
  auto& pairs = terms.restrained_pairs;
  if (!pairs.empty() && pairs.back().parameters.label == pair.label && pairs.back().parameters != pair)
    term.line->fail("this restraint differs from the one before, which has its label; give it a label of its own");
  pairs.push_back({atoms_of<2>(term), pair});
}

Harmonic fene_spring(const TermParameters& parameters) {
  if (parameters.values[0] <= 0) parameters.line->fail("the greatest length of a FENE bond must be positive");
  return {parameters.values[0], parameters.values[1]};
}

// Each of the two vectors needs two atoms, but they may share one.
std::vector<int> read_vector_ends(const Fields& fields, int available) {
  std::vector<int> atoms = read_atoms(fields, 2, available);
  atoms.insert(atoms.end(), {fields.atom(2, available), fields.atom(3, available)});
  if (atoms[2] == atoms[3]) fields.fail(fmt::format("atom {} is given twice; correct it", atoms[2] + 1));
  return atoms;
}

// The outer bounds are out of a torsion's reach, so the walls stay parabolic.
FlatWell torsion_well(const TermParameters& parameters) {
  const auto& values = parameters.values;
  if (values[1] < 0) parameters.line->fail("dphi is negative; make it 0 or more");
  const double low = radians(values[0] - values[1]);
  const double high = radians(values[0] + values[1]);
  return {low - 2 * kPi, low, high, high + 2 * kPi, values[2], values[2]};
}

}  // namespace

std::vector<int> read_atoms(const Fields& fields, std::size_t count, int available) {
  std::vector<int> atoms;
  for (std::size_t column = 0; column < count; ++column) {
    const int atom = fields.atom(column, available);
    if (std::ranges::count(atoms, atom) > 0) fields.fail(fmt::format("atom {} is given twice; correct it", atom + 1));
    atoms.push_back(atom);
  }
  return atoms;
}

std::vector<TermLine> read_terms(const Section& section, const Fields& fields, const TermAtomSource& source,
                                 const TopologyContext& context) {
  const int function = fields.function(find_term_form(section.directive)->atoms);
  const TermForm* const form = find_term_form(section.directive, function);
  if (form == nullptr) fields.refuse(fmt::format("function {} of {}", function, section.header.text));
  std::vector<int> atoms = form->kind == TermKind::kVectorRestraint ? read_vector_ends(fields, source.count)
                                                                    : read_atoms(fields, form->atoms, source.count);

  std::vector<TermParameters> found;
  if (form->parameters == 0) {
    found.resize(1);
  } else if (fields.size() > form->atoms + 1 || form->types_directive.empty()) {
    found = {parameters_on_line(*form, fields, context)};
  } else {
    std::vector<TypedAtom> typed(atoms.size());
    std::ranges::transform(atoms, typed.begin(), std::cref(source.atom));
    found = parameters_by_type(*form, typed, fields, *context.force_field);
  }

  if (const auto* const reordered = context.leap_order->find(fields.line()))
    atoms.assign(reordered->begin(), reordered->end());
  std::vector<TermLine> terms;
  terms.reserve(found.size());
  for (const TermParameters& parameters : found) terms.push_back({form->kind, atoms, parameters, &fields.line()});
  return terms;
}

void add_term(const TermLine& term, double pair_charge_scale, BondedInteractions& terms) {
  const auto& values = term.parameters.values;
  const Harmonic in_length{values[0], values[1]};
  const Harmonic in_angle{radians(values[0]), values[1]};
  switch (term.kind) {
    case TermKind::kBond:
      return terms.bonds.push_back({atoms_of<2>(term), in_length});
    case TermKind::kSpring:
      return terms.bonds.push_back({atoms_of<2>(term), {in_length.rest, in_length.stiffness, EnergyTerm::kSpring}});
    case TermKind::kQuarticBond:
      return terms.quartic_bonds.push_back({atoms_of<2>(term), in_length});
    case TermKind::kMorseBond:
      return terms.morse_bonds.push_back({atoms_of<2>(term), {values[0], values[1], values[2]}});
    case TermKind::kCubicBond:
      return terms.cubic_bonds.push_back({atoms_of<2>(term), {values[0], {0, 0, values[1], values[1] * values[2], 0}}});
    case TermKind::kFeneBond:
      return terms.fene_bonds.push_back({atoms_of<2>(term), fene_spring(term.parameters)});
    case TermKind::kRestrainedPair:
      return add_restrained_pair(term, terms);
    case TermKind::kDistanceRestraint:
      return terms.distance_restraints.push_back({atoms_of<2>(term), distance_well(term.parameters)});
    case TermKind::kPair:
      return terms.pairs.push_back({atoms_of<2>(term), {{values[0], values[1]}, pair_charge_scale}});
    case TermKind::kPairWithCharges:
      return terms.pairs.push_back({atoms_of<2>(term), {{values[3], values[4]}, values[0], values[1] * values[2]}});
    case TermKind::kBondCross:
      return terms.bond_crosses.push_back({atoms_of<3>(term), {values[0], values[1], 0, values[2]}});
    case TermKind::kBondAngleCross:
      return terms.bond_angle_crosses.push_back({atoms_of<3>(term), {values[0], values[1], values[2], values[3]}});
    case TermKind::kQuarticAngle:
      return terms.quartic_angles.push_back({atoms_of<3>(term), {in_angle.rest, last_five(values, 1)}});
    case TermKind::kRestrictedAngle:
      return terms.restricted_angles.push_back({atoms_of<3>(term), in_angle});
    case TermKind::kRestrictedDihedral:
      return terms.restricted_torsions.push_back({atoms_of<4>(term), in_angle});
    case TermKind::kBendingTorsion:
      return terms.bending_torsions.push_back({atoms_of<4>(term), last_five(values, values[0])});
    case TermKind::kVectorRestraint:
      return terms.vector_restraints.push_back({atoms_of<4>(term), angle_restraint(term.parameters)});
    case TermKind::kTiltRestraint:
      return terms.tilt_restraints.push_back({atoms_of<2>(term), angle_restraint(term.parameters)});
    case TermKind::kUreyBradley:
      if (values[3] != 0) terms.urey_bradleys.push_back({{term.atoms[0], term.atoms[2]}, {values[2], values[3]}});
      return terms.angles.push_back({atoms_of<3>(term), {in_angle.rest, in_angle.stiffness, EnergyTerm::kUreyBradley}});
    case TermKind::kAngle:
      return terms.angles.push_back({atoms_of<3>(term), in_angle});
    case TermKind::kCosineAngle:
      return terms.cosine_angles.push_back({atoms_of<3>(term), in_angle});
    case TermKind::kProper:
    case TermKind::kPeriodicImproper: {
      const EnergyTerm energy = term.kind == TermKind::kProper ? EnergyTerm::kDihedral : EnergyTerm::kPeriodicImproper;
      if (values[1] != 0) terms.torsions.push_back({atoms_of<4>(term), periodic(term.parameters, energy)});
      return;
    }
    case TermKind::kHarmonicImproper:
      if (values[1] != 0) terms.impropers.push_back({atoms_of<4>(term), in_angle});
      return;
    case TermKind::kRyckaertBellemans:
      return add_series(term, ryckaert_bellemans(values), EnergyTerm::kRyckaertBellemans, terms);
    case TermKind::kFourier:
      return add_series(term, fourier(values), EnergyTerm::kFourierDihedral, terms);
    case TermKind::kTorsionRestraint:
      return terms.torsion_restraints.push_back({atoms_of<4>(term), torsion_well(term.parameters)});
    case TermKind::kCmap:
      return terms.cmaps.push_back({atoms_of<5>(term), static_cast<int>(values[0])});
    case TermKind::kConnection:
    case TermKind::kConstraint:
    case TermKind::kConstraintWithoutExclusions:
      return;
  }
}

}  // namespace tessera
