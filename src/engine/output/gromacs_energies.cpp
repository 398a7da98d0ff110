#include "engine/output/gromacs_energies.hpp"

#include "formats/edr.hpp"

namespace tessera {
namespace {

constexpr auto kTermNames =
    std::to_array<std::string_view>({"Bond", "Angle", "Dihedral", "CMAP Dih.", "LJ-14", "Coulomb-14", "LJ (SR)",
                                     "Coulomb", "Disper. corr.", "Restraint", "External"});
static_assert(kTermNames.size() == kEnergyTermCount);

// All rows of a run define the same values.
std::vector<EdrValue> values_of(const EnergyRow& row, const Report& report) {
  constexpr std::string_view kEnergy = "kJ/mol";
  std::vector<EdrValue> values;
  const auto add = [&](std::string_view name, std::string_view unit, std::optional<double> value) {
    if (value) values.push_back({name, unit, *value});
  };
  for (int term = 0; term < kEnergyTermCount; ++term) add(kTermNames[term], kEnergy, row.observables.energies[term]);
  add("Potential", kEnergy, row.observables.potential());
  add("Kinetic En.", kEnergy, row.kinetic);
  add("Total Energy", kEnergy, row.total);
  add("Conserved En.", kEnergy, row.conserved);
  add("Temperature", "K", row.temperature);
  add("Pressure", "bar", row.pressure);
  add("Volume", "nm^3", row.volume);
  add("Density", "kg/m^3", row.density);
  for (int place = 0; place < report.size(); ++place) {
    const Quantity& quantity = report.quantities[place];
    if (!quantity.column.empty()) add(quantity.label, quantity.unit, row.observables.reported[place]);
  }
  return values;
}

}  // namespace

void GromacsEnergies::write(const EnergyRow& row) {
  std::vector<EdrValue> values = values_of(row, report_);
  const bool is_first = file_.size() == 0;
  if (!is_first) values.resize(edr_terms(file_.read_at(0, kEdrCountEnd)));
  // As in GROMACS, a minimisation's time is its step.
  const double time = row.time.value_or(static_cast<double>(row.step));
  file_.append(
      (is_first ? edr_header(values) : "") +
      edr_frame(row.step, is_first ? 1 : std::max<std::int64_t>(row.step - last_step_, 1), time, time_step_, values));
  last_step_ = row.step;
}

FileMark GromacsEnergies::sync() {
  file_.sync();
  FileMark mark = file_.mark();
  mark.push_back(last_step_);
  return mark;
}

}  // namespace tessera
