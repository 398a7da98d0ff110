#include "core/device_backend.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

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

}  // namespace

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
  cudaStreamDestroy(stream_);
}

void DeviceStream::exclusive_scan(int* values, int count) {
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
  check(cudaEventRecord(other.event_, other.stream_), "recording an event");
  check(cudaStreamWaitEvent(stream_, other.event_), "joining streams");
}

void DeviceStream::synchronize() { check(cudaStreamSynchronize(stream_), "running kernels"); }

}  // namespace tessera
