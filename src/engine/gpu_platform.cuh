#pragma once

#include "comm/graph_cache.hpp"
#include "cuda/gpu_graph.cuh"
#include "cuda/gpu_packed_matrix.cuh"

namespace tessera {

// What the engine's templates use on the GPU. engine/cpu_simulation.cpp has the CPU's.
struct GpuPlatform {
  using Backend = DeviceBackend;
  using Matrix = GpuPackedMatrix;
  template <class Key>
  using Graphs = GraphCache<GpuGraph, Key>;

  static std::size_t peak_gpu_bytes() { return device_memory_use().peak_bytes; }
};

}  // namespace tessera
