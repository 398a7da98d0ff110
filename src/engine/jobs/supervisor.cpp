#include "engine/jobs/supervisor.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/turns.hpp"
#include "formats/files/output_file.hpp"

namespace tessera {
namespace {

// The bits below these are the reasons to stop.
constexpr unsigned kCheckpointDue = 1U << kStopReasonCount;
constexpr unsigned kSnapshotDue = kCheckpointDue << 1;
constexpr unsigned kWriterBehind = kCheckpointDue << 2;
constexpr unsigned kDiskWorks = kCheckpointDue << 3;
constexpr unsigned kWriteFailed = kCheckpointDue << 4;

bool wait_briefly(BackgroundWriter& writer, BackgroundWriter::Goal goal) {
  constexpr std::chrono::milliseconds kPatience{100};
  if (!turns::are_taken()) return writer.wait_for(goal, kPatience);
  const auto end = std::chrono::steady_clock::now() + kPatience;
  turns::wait_until([&] { return writer.has_reached(goal) || std::chrono::steady_clock::now() > end; });
  return writer.has_reached(goal);
}

unsigned news_of(BackgroundWriter& writer, BackgroundWriter::Goal goal, std::uint64_t& operations_seen) {
  const bool behind = !wait_briefly(writer, goal);
  const std::uint64_t before = std::exchange(operations_seen, disk_operations());
  return (behind ? kWriterBehind : 0) | (operations_seen != before ? kDiskWorks : 0) |
         (writer.failure() ? kWriteFailed : 0);
}

void throw_failure_of(BackgroundWriter& writer, const std::string& resuming_command) {
  try {
    std::rethrow_exception(writer.failure());
  } catch (const std::system_error& error) {
    throw std::runtime_error(std::string(error.what()) + "; mend that, and " + resuming_command +
                             " goes on with the run");
  }
}

}  // namespace

Supervisor::Supervisor(const World& world, Watchdog& watchdog, const RunRequest& request, BackgroundWriter* writer)
    : world_(world),
      watchdog_(watchdog),
      writer_(writer),
      resuming_command_(request.outputs.advice.resuming_command),
      stop_requests_(request.max_hours, !request.must_finish),
      checkpoint_interval_(60 * request.checkpoint_minutes),
      next_checkpoint_(seconds_running() + checkpoint_interval_) {
  took_snapshot(0);
}

Supervisor::Orders Supervisor::confer(std::int64_t step, bool may_interrupt) {
  turns::give_way();
  latest_step_ = step;
  unsigned news = 0;
  if (const std::optional<StopReason> reason = may_interrupt ? stop_requests_.pending() : std::nullopt)
    news |= 1U << static_cast<int>(*reason);
  if (world_.is_root()) {
    const double now = seconds_running();
    news |=
        (may_interrupt && now >= next_checkpoint_ ? kCheckpointDue : 0) | (now >= next_snapshot_ ? kSnapshotDue : 0);
  }
  news = agree(news, BackgroundWriter::Goal::kRoom, step);

  Orders orders{std::nullopt, (news & kCheckpointDue) != 0, (news & kSnapshotDue) != 0};
  if (orders.checkpoint) next_checkpoint_ = seconds_running() + checkpoint_interval_;
  for (int reason = 0; reason < kStopReasonCount && !orders.stop; ++reason) {
    if ((news & (1U << reason)) != 0) orders.stop = static_cast<StopReason>(reason);
  }
  return orders;
}

void Supervisor::took_snapshot(double seconds) {
  constexpr double kLeastInterval = 10;
  constexpr double kShareOfTime = 0.002;
  next_snapshot_ = seconds_running() + std::max(kLeastInterval, seconds / kShareOfTime);
}

void Supervisor::wait_until_written() { agree(0, BackgroundWriter::Goal::kAllWritten, std::nullopt); }

// A slow disk is progress to every rank's watchdog, and a dead one is not.
unsigned Supervisor::agree(unsigned own_news, BackgroundWriter::Goal goal, std::optional<std::int64_t> step) {
  std::uint64_t operations_seen = disk_operations();
  for (bool first = true;; first = false) {
    const unsigned news = world_.any_of(own_news | (writer_ != nullptr ? news_of(*writer_, goal, operations_seen) : 0));
    if ((news & kWriteFailed) != 0) {
      world_.together([&] {
        if (writer_ != nullptr) throw_failure_of(*writer_, resuming_command_);
      });
    }
    if ((news & kWriterBehind) == 0) return news;
    if (first || (news & kDiskWorks) != 0) watchdog_.progress("waiting for the disk", step);
  }
}

}  // namespace tessera
