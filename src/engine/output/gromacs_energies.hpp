#pragma once

#include "engine/output/energy_table.hpp"

namespace tessera {

// PREFIX.edr. Its mark is the file's, and then the step of its last row. A file that goes on keeps its terms.
class GromacsEnergies {
 public:
  GromacsEnergies(const std::filesystem::path& path, Report report, double time_step, const FileMark& mark)
      : file_(path, mark),
        report_(std::move(report)),
        time_step_(time_step),
        last_step_(mark.empty() ? 0 : mark.back()) {}

  void write(const EnergyRow& row);
  FileMark sync();

 private:
  OutputFile file_;
  Report report_;
  double time_step_;
  std::int64_t last_step_;
};

}  // namespace tessera
