// A graph holds the addresses and counts that it was captured with. Whatever changes one of them reports it here.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace tessera {

// While it lives, it is told of all device memory that its own thread allocates or frees, and with no memory of other
// changes.
class GraphWatch {
 public:
  using Listener = std::function<void(std::span<const std::byte>)>;

  explicit GraphWatch(Listener listener, bool sizes_vary = false)
      : listener_(std::move(listener)), sizes_vary_(sizes_vary) {
    watches().push_back(this);
  }
  GraphWatch(const GraphWatch&) = delete;
  GraphWatch& operator=(const GraphWatch&) = delete;
  ~GraphWatch() { std::erase(watches(), this); }

  // The latest watch is the one that drops the graphs, so it hears first.
  static void report(const void* memory, std::size_t bytes) {
    for (auto watch = watches().rbegin(); watch != watches().rend(); ++watch)
      (*watch)->listener_({static_cast<const std::byte*>(memory), bytes});
  }

  // Whether what is allocated now should have room to grow.
  static bool sizes_vary() { return !watches().empty() && watches().back()->sizes_vary_; }

  // Tasks that take turns on the thread each keep their own.
  static std::vector<GraphWatch*>& watches() {
    thread_local std::vector<GraphWatch*> all;
    return all;
  }

 private:
  Listener listener_;
  bool sizes_vary_;
};

inline void outdate_graphs() { GraphWatch::report(nullptr, 0); }

// Sets a value that launches depend on.
template <class T>
void set_captured(T& captured, const T& value) {
  if (std::exchange(captured, value) != value) outdate_graphs();
}

// Stands in for a count that varies from search to search, and rarely changes itself. The items past the true count
// must do nothing.
class Capacity {
 public:
  // Atoms come and go in molecules, so counts vary by several times their square root.
  int hold(int count, double roots_to_spare = 10) {
    const int roomy = count + count / 64 + static_cast<int>(roots_to_spare * std::sqrt(count));
    if (count > size_ || roomy < size_ - size_ / 4 - kLeastExcess) set_captured(size_, roomy);
    return size_;
  }

  [[nodiscard]] int size() const { return size_; }

 private:
  static constexpr int kLeastExcess = 1024;

  int size_ = 0;
};

}  // namespace tessera
