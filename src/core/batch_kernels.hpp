#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <unordered_map>

#include "core/convoy.hpp"

namespace tessera {

// They need over 4 kB of arguments, and a way to read the edges between kernels that start early.
inline constexpr bool kCudaHasBatches = CUDART_VERSION >= 12030;

// A batch kernel's argument begins with each simulation's count of blocks along x. Their bodies follow.
using BatchBlocks = std::array<unsigned, kConvoySeats>;

struct BatchKernel {
  void* kernel;
  std::size_t body_bytes;
};

// By the kernel that does the same for one simulation, for all that this thread has launched.
inline std::unordered_map<const void*, BatchKernel>& batch_kernels() {
  thread_local std::unordered_map<const void*, BatchKernel> all;
  return all;
}

}  // namespace tessera
