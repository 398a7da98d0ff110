// Buffers and loops on the GPU. core/host_backend.hpp has the same interface on the CPU, and describes it.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "core/batched_kernel.cuh"
#include "core/device_buffer.hpp"
#include "core/device_stopwatch.hpp"
#include "core/early_launch.cuh"
#include "core/math.hpp"
#include "core/pinned_buffer.hpp"
#include "core/precision.hpp"

namespace tessera {

inline constexpr int kLoopBlockSize = 128;

template <class Body>
__device__ void take_item(int count, const Body& body) {
  const int i = static_cast<int>(blockIdx.x * kLoopBlockSize + threadIdx.x);
  if (i < count) body(i);
}

template <class Body>
__global__ void __launch_bounds__(kLoopBlockSize) for_each_kernel(int count, const __grid_constant__ Body body) {
  await_earlier_kernels();
  take_item(count, body);
}

template <class Body>
struct BatchedLoop {
  static constexpr int kMostThreads = kLoopBlockSize;
  static constexpr int kLeastBlocks = 0;

  int count;
  bool admits_next;
  Body body;

  __device__ void operator()() const {
    await_earlier_kernels();
    if (admits_next) admit_next_kernel();
    take_item(count, body);
  }
};

class DeviceStream {
 public:
  enum class Priority { kLow, kNormal, kHigh, kHighest };

  explicit DeviceStream(Priority priority = Priority::kNormal);
  DeviceStream(const DeviceStream&) = delete;
  DeviceStream& operator=(const DeviceStream&) = delete;
  ~DeviceStream();

  template <class Body>
  void for_each(int count, const Body& body) {
    if (count == 0) return;
    launch_early(for_each_kernel<Body>, {divide_up(count, kLoopBlockSize), kLoopBlockSize}, stream_, count, body);
  }

  // For a loop of most steps, which simulations can then run in one launch. A lambda has another size on the host than
  // on the device, so the body must be a class. `admits_next` is as in admit_next_kernel.
  template <class Body>
  void for_each_batched(int count, const Body& body, bool admits_next = false) {
    static_assert(std::is_trivially_copy_constructible_v<Body>);
    if (count == 0) return;
    launch_early(kernel_of<BatchedLoop<Body>>(), {divide_up(count, kLoopBlockSize), kLoopBlockSize}, stream_,
                 {count, admits_next, body});
  }

  template <class T>
  void zero(T* data, std::size_t count) {
    if (count > 0) check(cudaMemsetAsync(data, 0, count * sizeof(T), stream_), "clearing a buffer");
  }

  void exclusive_scan(int* values, int count);
  void sort(const std::uint64_t* keys, int count, int bits, std::uint64_t* sorted_keys, int* order);

  // CUDA has copied `values` aside when this returns.
  template <class T>
  void upload(const std::vector<T>& values, DeviceBuffer<T>& buffer) {
    buffer.resize(values.size());
    if (values.empty()) return;
    check(cudaMemcpyAsync(buffer.data(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice, stream_),
          "uploading");
  }

  // Waits for the stream.
  template <class T>
  std::vector<T> download(const T* data, std::size_t count) {
    std::vector<T> values(count);
    read_back(values.data(), data, count * sizeof(T));
    return values;
  }

  // Later work here starts after all that `other` has been given so far.
  void wait_for(DeviceStream& other);
  void synchronize();
  // After a graph's launch. Where simulations take turns, it keeps one from filling the driver's queue, at which the
  // next launch would block them all.
  void keep_pace();
  [[nodiscard]] cudaStream_t handle() const { return stream_; }

 private:
  void read_back(void* to, const void* from, std::size_t bytes);

  cudaStream_t stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
  DeviceBuffer<std::byte> scratch_;
  DeviceBuffer<int> indices_;

  // Only where simulations take turns.
  std::vector<cudaEvent_t> launches_;  // the oldest first
  PinnedBuffer<std::byte> pinned_;
};

struct DeviceBackend {
  using Precision = SinglePrecision;
  using Stream = DeviceStream;
  using Stopwatch = DeviceStopwatch;
  static constexpr bool kOnGpu = true;
  template <class T>
  using Buffer = DeviceBuffer<T>;
  template <class T>
  using HostBuffer = PinnedBuffer<T>;
};

}  // namespace tessera
