#include "core/device_buffer.hpp"

#include <algorithm>

namespace tessera {
namespace {

DeviceMemoryUse use;

}  // namespace

const DeviceMemoryUse& device_memory_use() { return use; }

void DeviceFree::operator()(void* memory) const {
  GraphWatch::report(memory, bytes);
  cudaFree(memory);
  use.bytes -= bytes;
}

DeviceMemory allocate_on_device(std::size_t bytes, const void* contents) {
  if (bytes == 0) return nullptr;
  void* address = nullptr;
  check(cudaMalloc(&address, bytes), "allocating GPU memory");
  DeviceMemory memory(address, DeviceFree{bytes});
  use.bytes += bytes;
  use.peak_bytes = std::max(use.peak_bytes, use.bytes);
  GraphWatch::report(address, bytes);

  check(contents != nullptr ? cudaMemcpy(address, contents, bytes, cudaMemcpyHostToDevice)
                            : cudaMemset(address, 0, bytes),
        "filling GPU memory");
  // Both calls may return early, and our streams do not wait for the default stream.
  check(cudaStreamSynchronize(nullptr), "filling GPU memory");
  return memory;
}

}  // namespace tessera
