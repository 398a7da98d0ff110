#include "engine/output/logged_energies.hpp"

#include <fmt/core.h>

namespace tessera {

LoggedEnergies::LoggedEnergies(const Inputs& inputs, const FileMark& mark) : inputs_(inputs) {
  if (mark.size() < 2) return;
  first_step_ = mark[0];
  last_step_ = mark[1];
  sums_ = RunningSums(std::span(mark).subspan(2));
}

const EnergyEntries& LoggedEnergies::entries(const EnergyRow& any) {
  if (!entries_.empty()) return entries_;
  const Report report = report_of(inputs_);
  const bool is_gromacs = inputs_.configuration_format == ConfigurationFormat::kGro;
  return entries_ = wanted(is_gromacs ? gromacs_entries(inputs_, report, any) : table_entries(report, any));
}

void LoggedEnergies::sample(const EnergyRow& row) {
  sums_.add(values_of(entries(row), row));
  if (sums_.count() == 1) first_step_ = row.step;
  last_step_ = row.step;
}

FileMark LoggedEnergies::mark() const {
  FileMark mark{first_step_, last_step_};
  sums_.append_to(mark);
  return mark;
}

// Laid out as in mdrun's log, which people's scripts read.
std::string LoggedEnergies::terms(const EnergyRow& row) {
  constexpr int kColumns = 5;
  std::string text = fmt::format("\n{:>15}{:>15}\n{:15}{:15.5f}\n\n   Energies (kJ/mol)\n", "Step", "Time", row.step,
                                 row.time.value_or(static_cast<double>(row.step)));
  std::vector<std::string> lines;
  int column = 0;
  for (const EnergyEntry& entry : entries(row)) {
    if (entry.is_detail) continue;
    if (column++ % kColumns == 0) lines.resize(lines.size() + 2);
    lines[lines.size() - 2] += fmt::format("{:>15}", entry.name + (entry.unit == "bar" ? " (bar)" : ""));
    lines.back() += fmt::format("{:15.5e}", entry.of(row));
  }
  for (const std::string& line : lines) text += line + '\n';
  return text + '\n';
}

std::string LoggedEnergies::averages() const {
  if (sums_.count() == 0 || sums_.sums().size() != entries_.size()) return "";
  std::string text = fmt::format("\nAverages of {} samples, from step {} to {}\n  {:<32}{:>16}{:>18}\n", sums_.count(),
                                 first_step_, last_step_, "", "Average", "RMS fluctuation");
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const std::string& unit = entries_[i].unit;
    text += fmt::format("  {:<32}{:16.8g}{:18.6g}{}\n", entries_[i].name, sums_.mean(i), sums_.rms_fluctuation(i),
                        unit.empty() ? "" : "  " + unit);
  }
  return text;
}

}  // namespace tessera
