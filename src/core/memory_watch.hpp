#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace tessera {

// While it lives, it is told of all device memory that its own thread allocates or frees.
class MemoryWatch {
 public:
  using Listener = std::function<void(std::span<const std::byte>)>;

  explicit MemoryWatch(Listener listener) : listener_(std::move(listener)) { watches().push_back(this); }
  MemoryWatch(const MemoryWatch&) = delete;
  MemoryWatch& operator=(const MemoryWatch&) = delete;
  ~MemoryWatch() { std::erase(watches(), this); }

  static void report(const void* memory, std::size_t bytes) {
    for (const MemoryWatch* watch : watches()) watch->listener_({static_cast<const std::byte*>(memory), bytes});
  }

 private:
  static std::vector<MemoryWatch*>& watches() {
    thread_local std::vector<MemoryWatch*> all;
    return all;
  }

  Listener listener_;
};

}  // namespace tessera
