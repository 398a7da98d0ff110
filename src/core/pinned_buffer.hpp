#pragma once

#include <cstddef>
#include <vector>

#include "core/cuda_check.hpp"

namespace tessera {

template <class T>
struct PinnedAllocator {
  using value_type = T;

  static T* allocate(std::size_t count) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, count * sizeof(T)), "allocating pinned memory");
    return static_cast<T*>(memory);
  }
  static void deallocate(T* memory, std::size_t /*count*/) { cudaFreeHost(memory); }

  bool operator==(const PinnedAllocator&) const = default;
};

// Host memory that the GPU can reach, at the same address. A copy to or from it does not block the thread.
template <class T>
using PinnedBuffer = std::vector<T, PinnedAllocator<T>>;

}  // namespace tessera
