#pragma once

#include "comm/graph_cache.hpp"
#include "cuda/force_cache.cuh"
#include "cuda/gpu_graph.cuh"
#include "cuda/gpu_interpolation.cuh"
#include "cuda/gpu_mesh.cuh"
#include "cuda/gpu_packed_matrix.cuh"
#include "cuda/gpu_pairs.cuh"

namespace tessera {

// What the engine's templates use on the GPU. engine/cpu_simulation.cpp has the CPU's.
struct GpuPlatform {
  using Backend = DeviceBackend;
  using Pairs = GpuPairs;
  using Interpolation = GpuInterpolation;
  using Mesh = GpuMesh;
  using RealFft = GpuRealFft;
  using ColumnFft = GpuColumnFft;
  using Matrix = GpuPackedMatrix;
  template <class Key>
  using Graphs = GraphCache<GpuGraph, Key>;

  template <class Body>
  static void add_forces(DeviceStream& stream, int count, const Body& body) {
    if (count == 0) return;
    cached_forces_kernel<<<divide_up(count, ForceCache::kBlockSize), ForceCache::kBlockSize, 0, stream.handle()>>>(
        count, body, body.forces);
    check_launch();
  }

  static std::size_t peak_gpu_bytes() { return device_memory_use().peak_bytes; }
};

}  // namespace tessera
