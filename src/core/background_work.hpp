#pragma once

#include <atomic>

namespace tessera {

// While one of these lives, another thread of the process has work to do. It may share the run's only core, so a long
// wait for the device then sleeps in place of spinning.
class BackgroundWork {
 public:
  BackgroundWork() { ++count(); }
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;
  ~BackgroundWork() { --count(); }

  static bool is_going_on() { return count() > 0; }

 private:
  static std::atomic<int>& count() {
    static std::atomic<int> living = 0;
    return living;
  }
};

}  // namespace tessera
