#pragma once

#include <cstdint>

#include "core/portability.hpp"

namespace tessera {

// A graph cannot be told the step through its arguments, so this lies in the backend's memory.
struct Clock {
  std::int64_t step;
  double time_at_step_zero;
  double time_step;
};

// When forces are computed: some steps after the clock was set.
struct Moment {
  const Clock* clock;
  int steps_later;

  [[nodiscard]] HOST_DEVICE std::int64_t step() const { return clock->step + steps_later; }
  [[nodiscard]] HOST_DEVICE double time() const {
    return clock->time_at_step_zero + static_cast<double>(step()) * clock->time_step;
  }
};

}  // namespace tessera
