#include "engine/forces/uniform_terms.hpp"

#include "model/end_states.hpp"

namespace tessera {
namespace {

// Of `coefficient(type, type)`. `end` is 0 for state A, and 1 for state B.
template <class Coefficient>
double mean_over_pairs(const System& system, Coefficient coefficient, int end, bool count_excluded_pairs) {
  std::vector<double> copies(system.molecule_types.size());
  for (const MoleculeBlock& block : system.blocks) copies[block.type] += block.count;

  // Ordered pairs: all of them, less each atom with itself and with its exclusions.
  std::vector<double> counts(system.lj.types);
  double pairs = square(static_cast<double>(system.atom_count()));
  double sum = 0;
  for (std::size_t t = 0; t < copies.size(); ++t) {
    const MoleculeType& type = system.molecule_types[t];
    for (std::size_t atom = 0; atom < type.atoms.size(); ++atom) {
      const int own = ends_of(type.atoms[atom]).lj_types[end];
      counts[own] += copies[t];
      if (count_excluded_pairs) continue;
      sum -= copies[t] * coefficient(own, own);
      for (const int other : type.exclusions[atom])
        sum -= copies[t] * coefficient(own, ends_of(type.atoms[other]).lj_types[end]);
      pairs -= copies[t] * static_cast<double>(1 + type.exclusions[atom].size());
    }
  }
  for (int a = 0; a < system.lj.types; ++a) {
    for (int b = 0; b < system.lj.types; ++b) sum += counts[a] * counts[b] * coefficient(a, b);
  }
  return pairs > 0 ? sum / pairs : 0;
}

// What the cut-off and the modifier take from r^-n: in a uniform medium, and from an atom's own place in it.
struct MissingPower {
  double energy;
  double virial;
  double at_origin;

  MissingPower(const NonbondedParameters& nonbonded, int n) {
    const LjForm<double> form(nonbonded);
    const auto part = n == 6 ? &LjTerms<double>::dispersion : &LjTerms<double>::repulsion;
    const bool switched =
        nonbonded.lj_modifier != LjModifier::kNone && nonbonded.lj_modifier != LjModifier::kPotentialShift;
    const double end = nonbonded.lj_cutoff;
    const double start = switched ? nonbonded.lj_switch_start : end;
    at_origin = 1 - (form.shifted(1).*part).energy;
    virial = 4 * kPi / ((n - 3) * std::pow(end, n - 3));
    energy = virial + 4 * kPi / 3 * std::pow(start, 3) * at_origin;

    // Midpoints, since the modified potential need not be smooth at either end.
    constexpr int kShells = 20000;
    for (int shell = 0; switched && shell < kShells; ++shell) {
      const double r = std::lerp(start, end, (shell + 0.5) / kShells);
      const double volume = 4 * kPi * r * r * (end - start) / kShells;
      const PowerTerm<double> kept = form.terms(r * r, 1 / r).*part;
      energy += volume * (std::pow(r, -n) - kept.energy);
      virial += volume * (std::pow(r, -n) - r * r * kept.force);
    }
    virial *= n / 6.0;
  }
};

}  // namespace

UniformTerms::UniformTerms(const System& system, const Plan& plan) {
  const NonbondedParameters& nonbonded = plan.pairs.parameters;
  double charge = 0;
  double squared_charges = 0;
  const auto mesh_c6 = [&](int a, int b) {
    return nonbonded.long_dispersion ? plan.pairs.extra_coefficients[a * system.lj.types + b] : 0;
  };
  system.for_each_atom([&](const Atom& atom, int /*number*/) {
    charge += atom.charge;
    squared_charges += square(atom.charge);
    if (!nonbonded.long_dispersion) return;
    const auto [a, b] = ends_of(atom).lj_types;
    lj_self_energy_ += std::lerp(mesh_c6(a, a), mesh_c6(b, b), system.vdw_lambda) * plan.pairs.smooth_dispersion[0] / 2;
  });
  self_energy_ = -nonbonded.coulomb_constant * plan.pairs.smooth_potential[0] * squared_charges / 2;
  if (plan.mesh) {
    background_ = -nonbonded.coulomb_constant * square(charge) * plan.mesh->splitting.short_range_integral() / 2;
    ewald_background_ = -nonbonded.coulomb_constant * kPi * square(charge / nonbonded.ewald_beta) / 2;
    background_ /= plan.cell_factor;
    ewald_background_ /= plan.cell_factor;
  }

  if (nonbonded.dispersion_correction == DispersionCorrection::kNone) return;
  const double atoms = system.atom_count();
  // For the potential -attraction(type, type) / r^power.
  const auto correct = [&](int power, auto attraction) {
    const auto in_state = [&](int end) {
      return mean_over_pairs(system, attraction, end, nonbonded.dispersion_counts_excluded_pairs);
    };
    const double strength = atoms * std::lerp(in_state(0), in_state(1), system.vdw_lambda) / 2;
    const MissingPower missing(nonbonded, power);
    dispersion_ -= strength * atoms * missing.energy;
    dispersion_self_ += strength * missing.at_origin;
    if (nonbonded.dispersion_correction == DispersionCorrection::kEnergyAndPressure)
      dispersion_virial_ += strength * atoms * missing.virial;
  };
  correct(6, [&](int a, int b) { return system.lj(a, b).c6 - mesh_c6(a, b); });
  if (nonbonded.corrects_repulsion) correct(12, [&](int a, int b) { return -system.lj(a, b).c12; });
}

void UniformTerms::add_to(Observables& observables) const {
  const double inverse_volume = observables.volume > 0 ? 1 / observables.volume : 0;
  observables.add(EnergyTerm::kCoulomb, self_energy_ + background_ * inverse_volume);
  observables.add(EnergyTerm::kLj, lj_self_energy_);
  observables.add(EnergyTerm::kDispersionCorrection, dispersion_ * inverse_volume + dispersion_self_);
  observables.reciprocal += ewald_background_ * inverse_volume;
  observables.dispersion_virial = dispersion_virial_ * inverse_volume;
  observables.virial.diagonal += virial_times_volume() * inverse_volume * Vec3d{1, 1, 1};
}

}  // namespace tessera
