#pragma once

#include <memory>
#include <vector>

#include "core/cuda_check.hpp"

namespace tessera {

// core/host_stopwatch.hpp describes the interface.
class DeviceStopwatch {
 public:
  // Each gap between timed stretches of steps is this much longer than the last, since their events slow them down.
  static constexpr int kGapGrowth = 96;

  struct Label {
    explicit Label(const char* name);
    Label(const Label&) = delete;
    Label& operator=(const Label&) = delete;
    ~Label();
  };

  // It may be captured in a graph that is launched once.
  void stamp(void* stream);
  std::vector<double> read();

 private:
  using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

  // Intervals come as floats, so the first event is always a recent one, with a known time.
  std::vector<Event> events_;
  std::size_t recorded_ = 0;
  std::size_t first_unread_ = 0;
  double time_of_first_ = 0;
};

}  // namespace tessera
