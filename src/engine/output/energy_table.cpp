#include "engine/output/energy_table.hpp"

#include <fmt/format.h>

#include "engine/integration/degrees_of_freedom.hpp"

namespace tessera {

Thermodynamics::Thermodynamics(const Inputs& inputs) : parameters_(inputs.parameters) {
  for (const double degrees : degrees_of_freedom(inputs.system, parameters_)) degrees_of_freedom_ += degrees;
  inputs.system.for_each_atom([&](const Atom& atom, int /*number*/) { mass_ += atom.mass; });
}

EnergyRow Thermodynamics::row(std::int64_t step, const Observables& observables) const {
  EnergyRow row{step, observables};
  if (observables.volume > 0) {
    row.volume = observables.volume;
    row.density = mass_ / observables.volume * kSiDensityPerAmuDensity;
  }
  if (parameters_.minimisation) return row;

  row.time = parameters_.time_at(step);
  row.kinetic = observables.kinetic;
  row.total = observables.potential() + observables.kinetic;
  // Langevin's work would take a sum on every step.
  if (!parameters_.thermostat || parameters_.thermostat->kind != Thermostat::kLangevin)
    row.conserved = *row.total - observables.coupling_work;
  if (degrees_of_freedom_ > 0) row.temperature = 2 * observables.kinetic / (kBoltzmann * degrees_of_freedom_);
  if (observables.volume > 0) {
    row.pressure =
        2 * (observables.kinetic - observables.virial.trace()) / (3 * observables.volume) * kBarPerEnergyDensity;
  }
  return row;
}

EnergyTable::EnergyTable(const std::filesystem::path& path, const FileMark& mark) : file_(path, mark) {
  if (file_.size() > 0) return;
  file_.append(fmt::format("step,time,{},potential,kinetic,total,conserved,temperature,pressure,volume,density\n",
                           fmt::join(kEnergyTermNames, ",")));
}

// fmt prints the shortest text that reads back as the same double.
void EnergyTable::write(const EnergyRow& row) {
  const Observables& observables = row.observables;
  const auto cell = [](std::optional<double> value) { return value ? fmt::to_string(*value) : ""; };
  file_.append(fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", row.step, cell(row.time),
                           fmt::join(observables.energies, ","), observables.potential(), cell(row.kinetic),
                           cell(row.total), cell(row.conserved), cell(row.temperature), cell(row.pressure),
                           cell(row.volume), cell(row.density)));
}

FileMark EnergyTable::sync() {
  file_.sync();
  return file_.mark();
}

}  // namespace tessera
