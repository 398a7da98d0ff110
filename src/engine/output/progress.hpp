#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace tessera {

// Measures the speed of a run from its own construction on.
class Progress {
 public:
  Progress(std::int64_t steps_done, std::optional<std::int64_t> total_steps, double time_step);

  [[nodiscard]] double seconds() const;
  [[nodiscard]] double ns_per_day(std::int64_t steps_done) const;
  // True after 2, 4, 8, ... seconds, and then every ten minutes: often at first, and brief in a batch job's output.
  bool line_is_due();
  [[nodiscard]] std::string line(std::int64_t steps_done) const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::int64_t steps_at_start_;
  std::optional<std::int64_t> total_steps_;
  double time_step_;
  double next_line_ = 2;
};

// As H:MM:SS.
std::string hours_text(double seconds);

}  // namespace tessera
