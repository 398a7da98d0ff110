// The text of mdout and mdinfo after the header. Readers go by its words and columns.
#pragma once

#include "engine/output/amber/mdout_values.hpp"
#include "engine/output/running_sums.hpp"

namespace tessera::mdout {

std::string section(std::string_view title);

// Some lines of a record are there only for inputs that have their terms.
class Records {
 public:
  explicit Records(const Inputs& inputs);

  [[nodiscard]] std::string of_dynamics(std::int64_t step, const Values& values) const;
  // The means, and the fluctuations.
  [[nodiscard]] std::string of_averages(std::int64_t step, const RunningSums& sums) const;
  [[nodiscard]] std::string of_minimiser(std::int64_t cycle, const Values& values,
                                         const std::vector<Vec3d>& forces) const;

 private:
  const Inputs& inputs_;
  bool has_cmap_;
  bool has_external_;
};

struct Speed {
  std::int64_t steps;  // of this job
  double ns_per_day;
  double time_step;
};

// For mdinfo.
std::string progress(const Speed& speed, std::int64_t done, std::int64_t total);
// The last section, by which scripts know a run that has finished. A minimisation has no speed.
std::string timings(const std::optional<Speed>& speed, double set_up_seconds, double total_seconds);

}  // namespace tessera::mdout
