// Buffers and loops on the CPU. core/device_backend.cuh has the same interface on the GPU.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "core/host_stopwatch.hpp"
#include "core/precision.hpp"

namespace tessera {

// Does its work at once, so it never has anything to wait for.
class HostStream {
 public:
  enum class Priority { kLow, kNormal, kHigh, kHighest };

  explicit HostStream(Priority /*priority*/ = Priority::kNormal) {}

  template <class Body>
  void for_each(int count, Body body) {
    constexpr int kWorthThreads = 512;
#pragma omp parallel for schedule(static) if (count > kWorthThreads)
    for (int i = 0; i < count; ++i) body(i);
  }

  // On the GPU, several simulations can share its launch.
  template <class Body>
  void for_each_batched(int count, const Body& body, bool /*admits_next*/ = false) {
    for_each(count, body);
  }

  template <class T>
  void zero(T* data, std::size_t count) {
    std::fill_n(data, count, T{});
  }

  // In place.
  void exclusive_scan(int* values, int count) { std::exclusive_scan(values, values + count, values, 0); }

  // Sorts the keys, which have at most `bits` bits, and gives the original index of each. Stable.
  void sort(const std::uint64_t* keys, int count, int /*bits*/, std::uint64_t* sorted_keys, int* order) {
    std::iota(order, order + count, 0);
    std::stable_sort(order, order + count, [keys](int a, int b) { return keys[a] < keys[b]; });
    std::transform(order, order + count, sorted_keys, [keys](int i) { return keys[i]; });
  }

  template <class T>
  void upload(const std::vector<T>& values, std::vector<T>& buffer) {
    buffer = values;
  }

  template <class T>
  std::vector<T> download(const T* data, std::size_t count) {
    return {data, data + count};
  }

  void wait_for(HostStream& /*other*/) {}
  void synchronize() {}
  [[nodiscard]] void* handle() const { return nullptr; }
};

struct HostBackend {
  using Precision = DoublePrecision;
  using Stream = HostStream;
  using Stopwatch = HostStopwatch;
  static constexpr bool kOnGpu = false;
  template <class T>
  using Buffer = std::vector<T>;
  // The host's memory, which loops reach too. For a few values a step, that is faster than copying.
  template <class T>
  using HostBuffer = std::vector<T>;
};

}  // namespace tessera
