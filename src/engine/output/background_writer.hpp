#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace tessera {

// A thread that does a run's writing, in the order given. After a failure it drops all further tasks, so no checkpoint
// can vouch for output that is not there.
class BackgroundWriter {
 public:
  // What may wait in memory before the run waits for the disk, unless two tasks take more.
  static constexpr std::size_t kBacklogBytes = std::size_t{64} << 20;

  enum class Goal { kRoom, kAllWritten };

  BackgroundWriter();

  // Never waits. `bytes` is what the task holds.
  void submit(std::function<void()> task, std::size_t bytes = 0);
  [[nodiscard]] bool has_reached(Goal goal);
  // Whether the goal was reached in time.
  bool wait_for(Goal goal, std::chrono::milliseconds patience);
  // Null if there was none.
  [[nodiscard]] std::exception_ptr failure();

 private:
  struct Task {
    std::function<void()> work;
    std::size_t bytes;
  };

  [[nodiscard]] bool is_within(Goal goal) const { return backlog_ <= (goal == Goal::kRoom ? room_ : 0); }
  // False once it is to stop and no task is left.
  bool wait_for_task(std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
  void work_through_tasks(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Task> tasks_;
  std::size_t backlog_ = 0;  // in bytes, with the task in hand
  std::size_t room_ = kBacklogBytes;
  std::exception_ptr failure_;
  std::jthread thread_;  // it finishes the tasks before it ends
};

}  // namespace tessera
