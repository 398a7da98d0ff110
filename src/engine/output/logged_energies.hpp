#pragma once

#include "engine/output/energy_entries.hpp"
#include "engine/output/running_sums.hpp"

namespace tessera {

// The log's text about the energies. Its mark is the first and the last step that it has sampled, and the sums.
class LoggedEnergies {
 public:
  // Among the marks of the files.
  static constexpr const char* kMarkName = "averages";

  LoggedEnergies(const Inputs& inputs, const FileMark& mark);

  void sample(const EnergyRow& row);
  [[nodiscard]] FileMark mark() const;

  [[nodiscard]] std::string terms(const EnergyRow& row);
  // Empty if this job has had no row, or the run no sample.
  [[nodiscard]] std::string averages() const;

 private:
  const EnergyEntries& entries(const EnergyRow& any);

  const Inputs& inputs_;
  EnergyEntries entries_;
  std::int64_t first_step_ = 0;
  std::int64_t last_step_ = 0;
  RunningSums sums_;
};

}  // namespace tessera
