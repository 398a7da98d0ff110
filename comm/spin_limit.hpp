#pragma once

#include <limits>
#include <optional>

#include "comm/signals.hpp"
#include "core/pinned_buffer.hpp"

namespace tessera {

// The host's side of a SpinDeadline.
class SpinLimit {
 public:
  void set(double seconds) { nanoseconds_ = static_cast<std::uint64_t>(1e9 * seconds); }
  [[nodiscard]] SpinDeadline deadline() { return {nanoseconds_, late_rank_.data()}; }

  // The rank that a kernel has given up on.
  [[nodiscard]] std::optional<int> late_rank() const {
    const int late = *static_cast<const volatile int*>(late_rank_.data());
    return late >= 0 ? std::optional(late) : std::nullopt;
  }

 private:
  std::uint64_t nanoseconds_ = std::numeric_limits<std::int64_t>::max();
  PinnedBuffer<int> late_rank_{-1};
};

}  // namespace tessera
