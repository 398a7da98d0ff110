#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "comm/process.hpp"
#include "comm/world.hpp"

namespace tessera {

// The deadline on every wait, whether for a kernel, NCCL, MPI or a disk: a thread that ends this rank if it reports
// no progress in time. The other ranks are then ended by the launcher, or by their own watchdogs.
class Watchdog {
 public:
  static constexpr double kDefaultSeconds = 600;

  // It needs no MPI, so it can watch that start and end.
  explicit Watchdog(std::optional<double> seconds);

  // Lets it tell which rank on this host has stopped or died. All ranks call this.
  void meet_other_ranks(const World& world);
  // Adds to the default deadline, but not to one that the user chose.
  void allow_for(double seconds);

  // Calls `check` a few times a second from its own thread, and ends the rank with the message if that throws. A failed
  // transfer never completes, so the thread that waits for it cannot look. An empty function ends the calls.
  void keep_checking(std::function<void()> check);

  [[nodiscard]] double patience_seconds() const { return patience_.count(); }

  // `phase` must outlive the watchdog.
  void progress(const char* phase, std::optional<std::int64_t> step = std::nullopt);

 private:
  using Seconds = std::chrono::duration<double>;

  void watch(const std::stop_token& stop);
  [[nodiscard]] std::string cause_of_stall() const;
  [[noreturn]] void end_process(const std::string& event, const std::string& cause) const;

  std::mutex mutex_;
  std::condition_variable_any stopped_;
  bool is_default_;
  Seconds patience_;
  Seconds idle_{0};
  int rank_;
  std::map<int, Process> neighbours_;  // by rank
  const char* phase_ = "starting MPI";
  std::optional<std::int64_t> step_;
  std::function<void()> check_;
  std::jthread thread_;
};

}  // namespace tessera
