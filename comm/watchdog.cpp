#include "comm/watchdog.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/error.hpp"

namespace tessera {
namespace {

// Until MPI has started, only the launcher knows it.
int rank_from_launcher() {
  for (const char* name : {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(name)) return std::atoi(rank);
  }
  return 0;
}

}  // namespace

Watchdog::Watchdog(std::optional<double> seconds)
    : is_default_(!seconds),
      patience_(seconds.value_or(kDefaultSeconds)),
      rank_(rank_from_launcher()),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void Watchdog::meet_other_ranks(const World& world) {
  const Process self = Process::self();
  const std::vector<Process> processes = world.from_each(self);
  const std::scoped_lock lock(mutex_);
  rank_ = world.rank();
  for (int rank = 0; rank < world.size(); ++rank) {
    const Process& other = processes[rank];
    if (rank != rank_ && other.host == self.host && other.condition() != Process::Condition::kGone)
      neighbours_[rank] = other;
  }
}

void Watchdog::allow_for(double seconds) {
  const std::scoped_lock lock(mutex_);
  if (is_default_) patience_ += Seconds(seconds);
}

void Watchdog::keep_checking(std::function<void()> check) {
  const std::scoped_lock lock(mutex_);
  check_ = std::move(check);
}

void Watchdog::progress(const char* phase, std::optional<std::int64_t> step) {
  const std::scoped_lock lock(mutex_);
  idle_ = Seconds(0);
  phase_ = phase;
  step_ = step;
}

// It counts its own naps rather than reading a clock, so a job that a scheduler suspends for hours has lost only one.
void Watchdog::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const Seconds nap = std::min(patience_ / 10, Seconds(0.25));
  for (; idle_ <= patience_; idle_ += nap) {
    if (stopped_.wait_for(lock, stop, nap, [&] { return stop.stop_requested(); })) return;
    try {
      if (check_) check_();
    } catch (const std::exception& error) {
      end_process("failed", std::string(": ") + error.what());
    }
  }
  end_process(fmt::format("made no progress for {:g} s", patience_.count()), cause_of_stall());
}

std::string Watchdog::cause_of_stall() const {
  std::string cause;
  for (const auto& [rank, process] : neighbours_) {
    const Process::Condition condition = process.condition();
    if (condition == Process::Condition::kRunning) continue;
    cause += fmt::format("; rank {} {}", rank, condition == Process::Condition::kStopped ? "is stopped" : "has ended");
  }
  return cause.empty() ? "; if the job is only slow, raise --watchdog-seconds" : cause;
}

void Watchdog::end_process(const std::string& event, const std::string& cause) const {
  // Standard error may be on the very disk that hangs.
  constexpr unsigned kSecondsToReport = 10;
  alarm(kSecondsToReport);
  const std::string message = fmt::format("rank {} on {} {} while {}{}{}\n", rank_, host_name(), event, phase_,
                                          step_ ? fmt::format(" after step {}", *step_) : "", cause);
  std::fputs(message.c_str(), stderr);

  // A stopped rank's watchdog is stopped too, and not every launcher ends the ranks that are left.
  for (const auto& [rank, process] : neighbours_) {
    if (process.condition() == Process::Condition::kStopped) process.wake();
  }
  // The main thread may hold locks of MPI or CUDA, so nothing of theirs can be called.
  std::_Exit(SharedError::kFailure);
}

}  // namespace tessera
