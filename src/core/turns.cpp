#include "core/turns.hpp"

#include <cxxabi.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <list>
#include <new>
#include <thread>
#include <utility>

#include "core/graph_watch.hpp"

namespace tessera::turns {
namespace {

// The exceptions that a thread is handling, as the Itanium C++ ABI lays them out. A task may wait within a handler.
struct OpenExceptions {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

// As large as a thread's, with a page at its end that stops an overflow. Only what is touched takes memory.
class Stack {
 public:
  static constexpr std::size_t kBytes = std::size_t{8} << 20;

  Stack()
      : base_(mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1,
                   0)) {
    if (base_ == MAP_FAILED) throw std::bad_alloc();
    mprotect(base_, getpagesize(), PROT_NONE);
  }
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack() { munmap(base_, kBytes); }

  [[nodiscard]] void* base() const { return base_; }

 private:
  void* base_;
};

class Fiber {
 public:
  static inline thread_local Fiber* running = nullptr;
  const bool shares_device;

  Fiber(Task task, bool share_device) : shares_device(share_device), task_(std::move(task)) {
    getcontext(&own_);
    own_.uc_stack = {.ss_sp = stack_.base(), .ss_flags = 0, .ss_size = Stack::kBytes};
    own_.uc_link = &caller_;
    makecontext(&own_, begin, 0);
  }

  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] bool is_ready() const { return awaited_ == nullptr || (*awaited_)(); }

  void take_turn() {
    if (task_.before_turn) task_.before_turn();
    running = this;
    swap_thread_state();
    swapcontext(&caller_, &own_);
    swap_thread_state();
    running = nullptr;
    if (failure_) std::rethrow_exception(failure_);
  }

  void end_turn(const std::function<bool()>* awaited) {
    awaited_ = awaited;
    swapcontext(&own_, &caller_);
  }

 private:
  static void begin() {
    Fiber& self = *running;
    try {
      self.task_.work();
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    self.has_ended_ = true;
  }

  void swap_thread_state() {
    std::swap(*reinterpret_cast<OpenExceptions*>(abi::__cxa_get_globals()), exceptions_);
    std::swap(GraphWatch::watches(), watches_);
  }

  Task task_;
  Stack stack_;
  ucontext_t own_{};
  ucontext_t caller_{};
  OpenExceptions exceptions_;
  std::vector<GraphWatch*> watches_ = GraphWatch::watches();
  const std::function<bool()>* awaited_ = nullptr;
  std::exception_ptr failure_;
  bool has_ended_ = false;
};

// The threads that write may need the core. After a long wait, a late answer costs little.
void rest(std::chrono::steady_clock::duration idle) {
  using namespace std::chrono_literals;
  idle < 5ms ? std::this_thread::yield() : std::this_thread::sleep_for(100us);
}

}  // namespace

void take(std::vector<Task> tasks, bool share_device) {
  std::list<Fiber> fibers;
  for (Task& task : tasks) fibers.emplace_back(std::move(task), share_device);
  for (auto last_turn = std::chrono::steady_clock::now(); !fibers.empty();) {
    bool any_ran = false;
    for (Fiber& fiber : fibers) {
      if (!fiber.is_ready()) continue;
      fiber.take_turn();
      any_ran = true;
    }
    const auto now = std::chrono::steady_clock::now();
    if (any_ran) {
      last_turn = now;
      fibers.remove_if([](const Fiber& fiber) { return fiber.has_ended(); });
    } else {
      rest(now - last_turn);
    }
  }
}

bool are_taken() { return Fiber::running != nullptr; }

bool share_device() { return are_taken() && Fiber::running->shares_device; }

void wait_until(const std::function<bool()>& is_ready) {
  if (!is_ready()) Fiber::running->end_turn(&is_ready);
}

void give_way() {
  if (are_taken()) Fiber::running->end_turn(nullptr);
}

}  // namespace tessera::turns
