// The named numbers that the energy file and the log make of a row.
#pragma once

#include <functional>

#include "engine/output/energy_table.hpp"

namespace tessera {

struct EnergyEntry {
  std::string name;
  std::string unit;
  std::function<double(const EnergyRow&)> of;
  bool is_wanted = true;   // if not, only a file that already has it goes on with it
  bool is_detail = false;  // the log has only its average
};

using EnergyEntries = std::vector<EnergyEntry>;

inline constexpr const char* kEnergyUnit = "kJ/mol";

// All rows of a job define the same values, so any can stand for them in these two.

// The columns of the energy table, which were also the terms of version 0.1's energy file.
EnergyEntries table_entries(const Report& report, const EnergyRow& any);
// What GROMACS writes for these inputs, in its order, and then what only Tessera has.
EnergyEntries gromacs_entries(const Inputs& inputs, const Report& report, const EnergyRow& any);

EnergyEntries wanted(EnergyEntries entries);
std::vector<double> values_of(const EnergyEntries& entries, const EnergyRow& row);

// For one of the values that a row may leave undefined.
EnergyEntry entry_of(std::string name, std::string unit, std::optional<double> EnergyRow::*value, bool is_wanted);
EnergyEntry reported_entry(const Report& report, int place);

}  // namespace tessera
