#include "core/device_backend.cuh"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <thread>
#include <unordered_set>

#include "core/background_work.hpp"
#include "core/turns.hpp"

namespace tessera {
namespace {

// CUB is called twice: without scratch memory it only says how much it needs.
template <class Call>
void call_cub(DeviceBuffer<std::byte>& scratch, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), "sizing a sort or scan");
  scratch.resize(bytes);
  check(call(scratch.data(), bytes), "sorting or scanning");
}

// A failure counts as an end, and shows at the next call that is checked.
bool has_ended(cudaError_t status) {
  if (status != cudaErrorNotReady) return true;
  static_cast<void>(cudaGetLastError());
  return false;
}

// Waking takes some tens of microseconds, which the short waits of a search cannot spare.
void leave_core_to_background(cudaStream_t stream) {
  using namespace std::chrono_literals;
  const auto long_from = std::chrono::steady_clock::now() + 200us;
  while (BackgroundWork::is_going_on() && !has_ended(cudaStreamQuery(stream))) {
    if (std::chrono::steady_clock::now() > long_from) std::this_thread::sleep_for(100us);
  }
}

constexpr int kScanThreads = 512;
constexpr int kScanItemsPerThread = 16;

// CUB's own scan takes two launches.
__global__ void __launch_bounds__(kScanThreads) short_scan_kernel(int* values, int count) {
  using Scan = cub::BlockScan<int, kScanThreads>;
  __shared__ Scan::TempStorage scratch;
  await_earlier_kernels();
  const auto first = static_cast<int>(threadIdx.x) * kScanItemsPerThread;
  int own[kScanItemsPerThread];
  UNROLL for (int i = 0; i < kScanItemsPerThread; ++i) own[i] = first + i < count ? values[first + i] : 0;
  Scan(scratch).ExclusiveSum(own, own);
  UNROLL for (int i = 0; i < kScanItemsPerThread; ++i) {
    if (first + i < count) values[first + i] = own[i];
  }
}

__global__ void sample_kernel() {}

}  // namespace

int architecture_of_kernels() {
  static const int architecture = [] {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, sample_kernel), "inspecting a kernel");
    return attributes.ptxVersion;
  }();
  return architecture;
}

void ask_for_common_memory_division(const void* kernel) {
  // It must hold the tables of a full load of pair kernels.
  constexpr int kSharedPercent = 44;
  thread_local std::unordered_set<const void*> asked;
  if (!asked.insert(kernel).second) return;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, kSharedPercent),
        "asking for shared memory");
}

DeviceStream::DeviceStream(Priority priority) {
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "asking for stream priorities");
  // Lower numbers go first.
  const int level = std::max(least - static_cast<int>(priority), greatest);
  check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, level), "creating a stream");
  check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "creating an event");
}

DeviceStream::~DeviceStream() {
  cudaEventDestroy(event_);
  for (const cudaEvent_t launch : launches_) cudaEventDestroy(launch);
  cudaStreamDestroy(stream_);
}

void DeviceStream::exclusive_scan(int* values, int count) {
  if (count <= kScanThreads * kScanItemsPerThread)
    return launch_early(short_scan_kernel, {1, kScanThreads}, stream_, values, count);
  call_cub(scratch_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, count, stream_);
  });
}

void DeviceStream::sort(const std::uint64_t* keys, int count, int bits, std::uint64_t* sorted_keys, int* order) {
  if (count == 0) return;
  indices_.resize(count);
  int* indices = indices_.data();
  for_each(count, [=] __device__(int i) { indices[i] = i; });
  call_cub(scratch_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, indices, order, count, 0, bits, stream_);
  });
}

void DeviceStream::wait_for(DeviceStream& other) {
  if (other.stream_ == stream_) return;
  check(cudaEventRecord(other.event_, other.stream_), "recording an event");
  check(cudaStreamWaitEvent(stream_, other.event_), "joining streams");
}

void DeviceStream::synchronize() {
  if (turns::share_device()) turns::wait_until([this] { return has_ended(cudaStreamQuery(stream_)); });
  leave_core_to_background(stream_);
  check(cudaStreamSynchronize(stream_), "running kernels");
}

void DeviceStream::keep_pace() {
  constexpr std::size_t kMostLaunches = 4;
  if (!turns::share_device()) return;
  if (launches_.size() < kMostLaunches) {
    check(cudaEventCreateWithFlags(&launches_.emplace_back(), cudaEventDisableTiming), "creating an event");
  } else {
    turns::wait_until([this] { return has_ended(cudaEventQuery(launches_.front())); });
    std::rotate(launches_.begin(), launches_.begin() + 1, launches_.end());
  }
  check(cudaEventRecord(launches_.back(), stream_), "recording an event");
}

// A copy into ordinary memory blocks the thread until the stream has got there.
void DeviceStream::read_back(void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t kLeastPinned = 1 << 16;
  constexpr std::size_t kMostPinned = 1 << 23;
  const bool is_pinned = turns::share_device() && bytes > 0 && bytes <= kMostPinned;
  if (is_pinned && bytes > pinned_.size()) pinned_.resize(std::max(bytes, kLeastPinned));
  if (!is_pinned && (turns::share_device() || BackgroundWork::is_going_on())) synchronize();
  if (bytes > 0)
    check(cudaMemcpyAsync(is_pinned ? pinned_.data() : to, from, bytes, cudaMemcpyDeviceToHost, stream_),
          "reading back");
  synchronize();
  if (is_pinned) std::memcpy(to, pinned_.data(), bytes);
}

}  // namespace tessera
