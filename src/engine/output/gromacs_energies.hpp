#pragma once

#include "engine/output/energy_entries.hpp"
#include "engine/output/running_sums.hpp"

namespace tessera {

// PREFIX.edr. Its mark is the file's, then the step of its last row, and then the sums of the samples since.
// A file that goes on keeps its terms.
class GromacsEnergies {
 public:
  GromacsEnergies(const std::filesystem::path& path, const Inputs& inputs, Report report, const FileMark& mark);

  void sample(const EnergyRow& row);
  void write(const EnergyRow& row);
  FileMark sync();

 private:
  const EnergyEntries& entries(const EnergyRow& any);
  [[nodiscard]] EnergyEntries named_in_file(const EnergyEntries& candidates) const;

  OutputFile file_;
  const Inputs& inputs_;
  Report report_;
  EnergyEntries entries_;
  bool has_sums_ = true;
  std::int64_t last_step_ = 0;
  RunningSums sums_;
};

}  // namespace tessera
