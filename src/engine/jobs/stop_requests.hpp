// What ends a run early and in good order: a signal, --max-hours or the end of a Slurm job.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tessera {

enum class StopReason { kTerminate, kUserSignal, kInterrupt, kHangUp, kSecondUserSignal, kCpuLimit, kMaxHours, kSlurm };
inline constexpr int kStopReasonCount = 8;

const char* name_of(StopReason reason);

// From here on the signals with which terminals and batch systems end a job only ask for a stop, but for a second
// SIGINT. A closed pipe and a file-size limit are failed writes.
void catch_stop_signals();

// What a signal has asked of this process, or of another that has passed it on.
std::optional<StopReason> signalled_stop();
void pass_on_signal(StopReason reason);

// Since the program started.
double seconds_running();

class StopRequests {
 public:
  StopRequests(std::optional<double> max_hours, bool heeds_slurm);

  // On this rank. A time limit counts as reached when the next call might come too late.
  std::optional<StopReason> pending();

 private:
  struct Deadline {
    double seconds;
    StopReason reason;
  };

  std::vector<Deadline> deadlines_;
  std::optional<double> last_call_;
  double longest_gap_ = 0;
};

}  // namespace tessera
