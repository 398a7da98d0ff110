#pragma once

#include <functional>

#include "engine/observables.hpp"

namespace tessera {

// Energies of steps at which the host does not wait. They reach it late and in batches, each step once and in order.
struct Sampling {
  std::int64_t interval = 0;     // 0: none
  std::int64_t comparisons = 0;  // the interval of those that also have the other lambda states' energies
  std::function<void(std::vector<EnergySample>)> receive{};
  std::function<void(RecordedRows)> receive_rows{};  // of the tables, in the same way

  [[nodiscard]] bool takes(std::int64_t step) const { return interval > 0 && step % interval == 0; }
  [[nodiscard]] bool compares(std::int64_t step) const { return comparisons > 0 && step % comparisons == 0; }
};

}  // namespace tessera
