#include "engine/output/amber/mdout_values.hpp"

#include "formats/amber/units.hpp"

namespace tessera::mdout {

Vec3d pressures_of(const Observables& observables) {
  return {observables.pressure(0, 0), observables.pressure(1, 1), observables.pressure(2, 2)};
}

Values values_of(const EnergyRow& row, const RunParameters& run) {
  constexpr double kGramPerCubicCentimetre = 1000;
  const Observables& now = row.observables;
  const auto energy = [&](EnergyTerm term) { return now.energy(term) / amber::kKilocalorie; };
  Values values{};
  values[kBond] = energy(EnergyTerm::kBond);
  values[kAngle] = energy(EnergyTerm::kAngle);
  values[kDihedral] = energy(EnergyTerm::kDihedral);
  values[kCmap] = energy(EnergyTerm::kCmap);
  values[kLj14] = energy(EnergyTerm::kLj14);
  values[kCoulomb14] = energy(EnergyTerm::kCoulomb14);
  values[kLj] = energy(EnergyTerm::kLj) + energy(EnergyTerm::kDispersionCorrection);
  values[kCoulomb] = energy(EnergyTerm::kCoulomb);
  values[kRestraint] = energy(EnergyTerm::kRestraint);
  values[kExternal] = energy(EnergyTerm::kExternal);
  values[kPotential] = now.potential() / amber::kKilocalorie;
  values[kUnrestrained] = values[kPotential] - energy(EnergyTerm::kRestraint);
  values[kTotal] = row.total.value_or(0) / amber::kKilocalorie;
  values[kKinetic] = row.kinetic.value_or(0) / amber::kKilocalorie;
  values[kVirial] = now.virial.trace() / amber::kKilocalorie;
  values[kTemperature] = row.temperature.value_or(0);
  values[kPressure] = row.pressure.value_or(0);
  values[kVolume] = row.volume.value_or(0) / (amber::kAngstrom * amber::kAngstrom * amber::kAngstrom);
  values[kDensity] = row.density.value_or(0) / kGramPerCubicCentimetre;
  if (const int surfaces = run.amber_output.value().surfaces; surfaces > 0) {
    const int normal = run.barostat.value().surface_normal;
    const Vec3d pressures = pressures_of(now);
    const double lateral = (pressures[(normal + 1) % 3] + pressures[(normal + 2) % 3]) / 2;
    values[kSurfaceTension] =
        (pressures[normal] - lateral) * now.box_lengths[normal] / surfaces / amber::kDynePerCentimetre;
  }
  return values;
}

}  // namespace tessera::mdout
