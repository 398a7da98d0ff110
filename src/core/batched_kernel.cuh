// Kernels that can do the work of several simulations in one launch. Short kernels slow each other down side by side,
// while a batch of them takes hardly longer than one. cuda/graph_outline.hpp makes the batches.
//
// A Body holds a kernel's arguments, has its code as operator(), and its launch bounds as kMostThreads and
// kLeastBlocks. The code may use neither blockIdx.z nor gridDim.x.
#pragma once

#include <array>
#include <cstddef>

#include "core/batch_kernels.hpp"

namespace tessera {

template <class Body>
struct Batch {
  BatchBlocks blocks;
  std::array<Body, kConvoySeats> bodies;
};

template <class Body>
__global__ void __launch_bounds__(Body::kMostThreads, Body::kLeastBlocks)
    single_kernel(const __grid_constant__ Body body) {
  body();
}

template <class Body>
__global__ void __launch_bounds__(Body::kMostThreads, Body::kLeastBlocks)
    batch_kernel(const __grid_constant__ Batch<Body> batch) {
  if (blockIdx.x < batch.blocks[blockIdx.z]) batch.bodies[blockIdx.z]();
}

// The kernel for one simulation. A batch kernel takes as long again to compile, and pays only if most steps use it.
template <class Body, bool kHasBatches = true>
auto kernel_of() {
  if constexpr (kHasBatches && kCudaHasBatches) {
    static_assert(sizeof(Batch<Body>) == sizeof(BatchBlocks) + kConvoySeats * sizeof(Body));
    batch_kernels().try_emplace(reinterpret_cast<const void*>(single_kernel<Body>),
                                BatchKernel{reinterpret_cast<void*>(batch_kernel<Body>), sizeof(Body)});
  }
  return single_kernel<Body>;
}

}  // namespace tessera
