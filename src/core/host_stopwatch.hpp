#pragma once

#include <chrono>
#include <utility>
#include <vector>

namespace tessera {

// Notes when streams reach certain points. core/device_stopwatch.hpp has the same interface on the GPU.
class HostStopwatch {
 public:
  // Every stretch of steps can be timed without slowing the run.
  static constexpr int kGapGrowth = 0;

  // Names a stretch of the host's time for profilers, while it lives.
  struct Label {
    explicit Label(const char* /*name*/) {}
  };

  void stamp(void* /*stream*/) {
    times_.push_back(std::chrono::duration<double, std::micro>(Clock::now() - origin_).count());
  }

  // Waits for the stamps made since the last call, and returns their times in microseconds.
  std::vector<double> read() { return std::exchange(times_, {}); }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point origin_ = Clock::now();
  std::vector<double> times_;
};

}  // namespace tessera
