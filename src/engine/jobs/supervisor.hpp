#pragma once

#include "comm/watchdog.hpp"
#include "engine/jobs/request.hpp"
#include "engine/jobs/stop_requests.hpp"
#include "engine/output/background_writer.hpp"

namespace tessera {

// Clocks, signals and the disk differ from rank to rank. This makes all ranks draw the same conclusions from them.
// All ranks make the same calls, and a failed write is thrown on all as a SharedError.
class Supervisor {
 public:
  struct Orders {
    std::optional<StopReason> stop;
    bool checkpoint = false;
    bool snapshot = false;  // to keep in memory, to repeat steps from after a blow-up
  };

  // Only the root has a writer.
  Supervisor(const World& world, Watchdog& watchdog, const RunRequest& request, BackgroundWriter* writer);

  // Between steps. It waits if the writer has fallen too far behind, and gives the rank's other simulations a turn.
  Orders confer(std::int64_t step, bool may_interrupt = true);
  // After any snapshot, with the time that it took.
  void took_snapshot(double seconds);
  void wait_until_written();

  // Of the latest call of `confer`.
  [[nodiscard]] std::optional<std::int64_t> latest_step() const { return latest_step_; }
  [[nodiscard]] const std::string& resuming_command() const { return resuming_command_; }

 private:
  unsigned agree(unsigned own_news, BackgroundWriter::Goal goal, std::optional<std::int64_t> step);

  const World& world_;
  Watchdog& watchdog_;
  BackgroundWriter* writer_;
  std::string resuming_command_;
  StopRequests stop_requests_;
  double checkpoint_interval_;
  double next_checkpoint_;
  double next_snapshot_ = 0;
  std::optional<std::int64_t> latest_step_;
};

}  // namespace tessera
