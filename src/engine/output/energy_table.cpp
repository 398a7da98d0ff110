#include "engine/output/energy_table.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "engine/integration/degrees_of_freedom.hpp"

namespace tessera {
namespace {

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::ostringstream quoted;
  quoted << std::quoted(text, '"', '"');
  return quoted.str();
}

}  // namespace

Thermodynamics::Thermodynamics(const Inputs& inputs)
    : parameters_(inputs.parameters), group_degrees_(degrees_of_freedom(inputs.system, parameters_)) {
  for (const double degrees : group_degrees_) degrees_of_freedom_ += degrees;
  inputs.system.for_each_atom([&](const Atom& atom, int /*number*/) { mass_ += atom.mass; });
}

EnergyRow Thermodynamics::row_at_rest(std::int64_t step, const Observables& observables) const {
  EnergyRow row{step, observables};
  if (observables.volume > 0) {
    row.volume = observables.volume;
    row.density = mass_ / observables.volume * kSiDensityPerAmuDensity;
  }
  return row;
}

EnergyRow Thermodynamics::row(std::int64_t step, const Observables& observables) const {
  EnergyRow row = row_at_rest(step, observables);
  if (parameters_.minimisation) return row;

  row.time = parameters_.time_at(step);
  row.kinetic = observables.kinetic;
  row.total = observables.potential() + observables.kinetic;
  // Langevin's work would take a sum on every step.
  if (!parameters_.thermostat || parameters_.thermostat->kind != Thermostat::kLangevin)
    row.conserved = *row.total - observables.coupling_work;
  if (degrees_of_freedom_ > 0) row.temperature = 2 * observables.kinetic / (kBoltzmann * degrees_of_freedom_);
  for (std::size_t group = 0; group < observables.group_kinetic.size(); ++group) {
    const double degrees = group_degrees_.at(group);
    row.temperatures.push_back(degrees > 0 ? 2 * observables.group_kinetic[group] / (kBoltzmann * degrees) : 0);
  }
  if (observables.volume > 0) {
    row.pressure = 2 * (observables.kinetic_tensor.trace() - observables.virial.trace()) / (3 * observables.volume) *
                   kBarPerEnergyDensity;
  }
  return row;
}

std::string energy_table_header(const Report& report) {
  std::string header = fmt::format("step,time,{},potential,kinetic,total,conserved,temperature,pressure,volume,density",
                                   fmt::join(kEnergyTermNames, ","));
  for (const Quantity& quantity : report.quantities) {
    if (!quantity.column.empty()) header += ',' + csv_cell(quantity.column);
  }
  return header + '\n';
}

EnergyTable::EnergyTable(const std::filesystem::path& path, const Report& report, const FileMark& mark)
    : file_(path, mark) {
  for (int place = 0; place < report.size(); ++place) {
    if (!report.quantities[place].column.empty()) reported_.push_back(place);
  }
  const std::string header = energy_table_header(report);
  if (file_.size() == 0) file_.append(header);
  if (file_.read_at(0, header.size()) != header) reported_.clear();
}

// fmt prints the shortest text that reads back as the same double.
void EnergyTable::write(const EnergyRow& row) {
  const Observables& observables = row.observables;
  const auto cell = [](std::optional<double> value) { return value ? fmt::to_string(*value) : ""; };
  std::string last_cells;
  for (const int place : reported_) last_cells += fmt::format(",{}", observables.reported[place]);
  file_.append(fmt::format("{},{},{},{},{},{},{},{},{},{},{}{}\n", row.step, cell(row.time),
                           fmt::join(observables.energies, ","), observables.potential(), cell(row.kinetic),
                           cell(row.total), cell(row.conserved), cell(row.temperature), cell(row.pressure),
                           cell(row.volume), cell(row.density), last_cells));
}

FileMark EnergyTable::sync() {
  file_.sync();
  return file_.mark();
}

}  // namespace tessera
