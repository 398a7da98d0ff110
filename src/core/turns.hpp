// Tasks that take turns on one thread, each with a stack of its own. A task runs until it has to wait, so none needs a
// lock, and no other is ever in the middle of a graph's capture or of a library that is not made for threads.
#pragma once

#include <functional>
#include <vector>

namespace tessera::turns {

struct Task {
  std::function<void()> work;
  std::function<void()> before_turn{};  // restores what the process has only once, such as its working folder
};

// Returns when all have ended. An exception that leaves one is thrown on at once, and the others are abandoned.
void take(std::vector<Task> tasks, bool share_device);

// Whether the caller is one of several tasks that feed one device, and so must not block the thread to wait for it.
bool share_device();

// Whether the caller is a task at all.
bool are_taken();

// Only for a task. The condition must not throw.
void wait_until(const std::function<bool()>& is_ready);

// Gives each other task a turn, if there are any.
void give_way();

}  // namespace tessera::turns
