#include "engine/jobs/stop_requests.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "formats/text.hpp"

namespace tessera {
namespace {

const std::chrono::steady_clock::time_point kProgramStart = std::chrono::steady_clock::now();

// In the order of their reasons.
constexpr std::array kStopSignals{SIGTERM, SIGUSR1, SIGINT, SIGHUP, SIGUSR2, SIGXCPU};

std::atomic<int> caught_signal = 0;
static_assert(decltype(caught_signal)::is_always_lock_free, "a signal handler writes it");

// Leaves time for the last checkpoint: 2% of the limit, between 10 s and 5 minutes, but at most a quarter.
double less_reserve(double limit) { return limit - std::min(std::clamp(0.02 * limit, 10.0, 300.0), limit / 4); }

// An end that has passed is out of date: the job's limit has been raised.
std::optional<double> slurm_limit() {
  const char* const text = std::getenv("SLURM_JOB_END_TIME");
  const std::int64_t left = parse_integer(text != nullptr ? text : "").value_or(0) - std::time(nullptr);
  if (left <= 0) return std::nullopt;
  return seconds_running() + static_cast<double>(left);
}

}  // namespace

const char* name_of(StopReason reason) {
  constexpr std::array<const char*, kStopReasonCount> kNames{"SIGTERM", "SIGUSR1", "SIGINT",      "SIGHUP",
                                                             "SIGUSR2", "SIGXCPU", "--max-hours", "Slurm's time limit"};
  return kNames.at(static_cast<int>(reason));
}

void catch_stop_signals() {
  for (const int number : kStopSignals) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    action.sa_handler = [](int caught) { caught_signal = caught; };
    action.sa_flags = SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0);
    sigaction(number, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::optional<StopReason> signalled_stop() {
  const auto* const caught = std::ranges::find(kStopSignals, caught_signal.load());
  if (caught == kStopSignals.end()) return std::nullopt;
  return static_cast<StopReason>(caught - kStopSignals.begin());
}

void pass_on_signal(StopReason reason) { caught_signal = kStopSignals.at(static_cast<int>(reason)); }

double seconds_running() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - kProgramStart).count();
}

StopRequests::StopRequests(std::optional<double> max_hours, bool heeds_slurm) {
  if (max_hours) deadlines_.push_back({less_reserve(*max_hours * 3600), StopReason::kMaxHours});
  if (const std::optional<double> limit = slurm_limit(); limit && heeds_slurm)
    deadlines_.push_back({less_reserve(*limit), StopReason::kSlurm});
}

std::optional<StopReason> StopRequests::pending() {
  if (const std::optional<StopReason> reason = signalled_stop()) return reason;

  const double now = seconds_running();
  // A job that was suspended for hours need not stop hours early.
  constexpr double kLongestLikelyGap = 600;
  longest_gap_ = std::clamp(now - last_call_.value_or(now), longest_gap_, kLongestLikelyGap);
  last_call_ = now;
  for (const Deadline& deadline : deadlines_) {
    if (now + longest_gap_ >= deadline.seconds) return deadline.reason;
  }
  return std::nullopt;
}

}  // namespace tessera
