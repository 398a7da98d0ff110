#include "engine/output/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tessera {

Progress::Progress(std::int64_t steps_done, std::optional<std::int64_t> total_steps, double time_step)
    : steps_at_start_(steps_done), total_steps_(total_steps), time_step_(time_step) {}

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

double Progress::ns_per_day(std::int64_t steps_done) const {
  constexpr double kSecondsPerDay = 86400;
  return static_cast<double>(steps_done - steps_at_start_) * time_step_ / 1000 * kSecondsPerDay / seconds();
}

bool Progress::line_is_due() {
  constexpr double kLongestGap = 600;
  const double now = seconds();
  if (now < next_line_) return false;
  next_line_ = now + std::min(now, kLongestGap);
  return true;
}

std::string Progress::line(std::int64_t steps_done) const {
  if (!total_steps_) return fmt::format("step {}: {:.1f} ns/day", steps_done, ns_per_day(steps_done));
  const double per_step = seconds() / static_cast<double>(std::max<std::int64_t>(steps_done - steps_at_start_, 1));
  return fmt::format("step {} of {}: {:.1f} ns/day, {} left", steps_done, *total_steps_, ns_per_day(steps_done),
                     hours_text(per_step * static_cast<double>(*total_steps_ - steps_done)));
}

std::string hours_text(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace tessera
