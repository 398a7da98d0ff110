#include "engine/output/energy_entries.hpp"

namespace tessera {

EnergyEntry entry_of(std::string name, std::string unit, std::optional<double> EnergyRow::*value, bool is_wanted) {
  return {std::move(name), std::move(unit), [value](const EnergyRow& row) { return (row.*value).value_or(0); },
          is_wanted};
}

EnergyEntry reported_entry(const Report& report, int place) {
  const Quantity& quantity = report.quantities[place];
  return {quantity.label, quantity.unit, [place](const EnergyRow& row) { return row.observables.reported[place]; },
          !quantity.column.empty(), true};
}

EnergyEntries table_entries(const Report& report, const EnergyRow& any) {
  constexpr std::array<const char*, kEnergyTermCount> kNames{"Bond",          "Angle",      "Dihedral", "CMAP Dih.",
                                                             "LJ-14",         "Coulomb-14", "LJ (SR)",  "Coulomb",
                                                             "Disper. corr.", "Restraint",  "External"};
  EnergyEntries entries;
  for (int term = 0; term < kEnergyTermCount; ++term)
    entries.push_back(
        {kNames[term], kEnergyUnit, [term](const EnergyRow& row) { return row.observables.energies[term]; }});
  entries.push_back({"Potential", kEnergyUnit, [](const EnergyRow& row) { return row.observables.potential(); }});
  const auto add = [&](const char* name, const char* unit, std::optional<double> EnergyRow::*value) {
    entries.push_back(entry_of(name, unit, value, (any.*value).has_value()));
  };
  add("Kinetic En.", kEnergyUnit, &EnergyRow::kinetic);
  add("Total Energy", kEnergyUnit, &EnergyRow::total);
  add("Conserved En.", kEnergyUnit, &EnergyRow::conserved);
  add("Temperature", "K", &EnergyRow::temperature);
  add("Pressure", "bar", &EnergyRow::pressure);
  add("Volume", "nm^3", &EnergyRow::volume);
  add("Density", "kg/m^3", &EnergyRow::density);
  for (int place = 0; place < report.size(); ++place) entries.push_back(reported_entry(report, place));
  return entries;
}

EnergyEntries wanted(EnergyEntries entries) {
  std::erase_if(entries, [](const EnergyEntry& entry) { return !entry.is_wanted; });
  return entries;
}

std::vector<double> values_of(const EnergyEntries& entries, const EnergyRow& row) {
  std::vector<double> values;
  values.reserve(entries.size());
  for (const EnergyEntry& entry : entries) values.push_back(entry.of(row));
  return values;
}

}  // namespace tessera
