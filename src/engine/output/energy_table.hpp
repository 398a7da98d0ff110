#pragma once

#include <filesystem>
#include <optional>

#include "engine/observables.hpp"
#include "engine/report.hpp"
#include "formats/files/output_file.hpp"
#include "formats/inputs.hpp"

namespace tessera {

// One step's observables, with what follows from them. A minimisation has only volume and density.
struct EnergyRow {
  std::int64_t step;
  Observables observables;
  std::optional<double> time{};
  std::optional<double> kinetic{};
  std::optional<double> total{};
  std::optional<double> conserved{};
  std::optional<double> temperature{};
  std::optional<double> pressure{};
  std::optional<double> volume{};
  std::optional<double> density{};
  std::vector<double> temperatures{};  // by temperature group, or one for the system
};

class Thermodynamics {
 public:
  explicit Thermodynamics(const Inputs& inputs);

  [[nodiscard]] EnergyRow row(std::int64_t step, const Observables& observables) const;
  // Of a configuration without velocities.
  [[nodiscard]] EnergyRow row_at_rest(std::int64_t step, const Observables& observables) const;

 private:
  const RunParameters& parameters_;
  std::vector<double> group_degrees_;
  double degrees_of_freedom_ = 0;
  double mass_ = 0;
};

std::string energy_table_header(const Report& report);

// PREFIX.energy.csv. A table that goes on keeps the columns that it has.
class EnergyTable {
 public:
  EnergyTable(const std::filesystem::path& path, const Report& report, const FileMark& mark);

  void write(const EnergyRow& row);
  FileMark sync();

 private:
  OutputFile file_;
  std::vector<int> reported_;  // the places of its last columns in the report
};

}  // namespace tessera
