// Bonded terms add to the same few atoms again and again, and the L2 cache's rate for atomics is what limits them. So
// a block collects its forces in shared memory, cluster by cluster, and passes each cluster on once.
#pragma once

#include "core/device_backend.cuh"
#include "core/fixed_point.hpp"
#include "cuda/warp.cuh"

namespace tessera {

class ForceCache {
 public:
  static constexpr int kBlockSize = 256;
  static constexpr int kLines = 128;

  struct Storage {
    int clusters[kLines];
    int sums[3][kLines * kClusterSize];
  };

  __device__ ForceCache(Storage& storage, const ForceSums<SinglePrecision>& forces)
      : storage_(storage), forces_(forces) {
    if (threadIdx.x < kLines) storage.clusters[threadIdx.x] = kFree;
    UNROLL for (int i = 0; i < kLines * kClusterSize; i += kBlockSize) {
      UNROLL for (auto& sums : storage.sums) sums[i + threadIdx.x] = 0;
    }
    __syncthreads();
  }

  // Which forces find room in the cache depends on timing, but the integers that they add do not.
  __device__ void add(int slot, Vec3f force) const {
    const int cluster = slot / kClusterSize;
    if (!claim_line(cluster) || !forces_.is_fine(force)) return forces_.add(slot, force);
    const Vec3i units = forces_.to_fine(force);
    UNROLL for (int axis = 0; axis < 3; ++axis)
        atomicAdd(&storage_.sums[axis][slot % (kLines * kClusterSize)], units[axis]);
  }

  __device__ void flush() const {
    __syncthreads();
    UNROLL for (int first = 0; first < kLines * kClusterSize; first += kBlockSize) {
      const int i = first + static_cast<int>(threadIdx.x);
      const Vec3i units{storage_.sums[0][i], storage_.sums[1][i], storage_.sums[2][i]};
      if ((units.x | units.y | units.z) != 0)
        forces_.add_fine(storage_.clusters[i / kClusterSize] * kClusterSize + i % kClusterSize, units);
    }
  }

 private:
  static constexpr int kFree = -1;

  // Most lanes find the line taken. They can all read it at once, but could only swap it one after another.
  [[nodiscard]] __device__ bool claim_line(int cluster) const {
    int* line = &storage_.clusters[cluster % kLines];
    int holder = *static_cast<volatile int*>(line);
    if (holder == kFree) holder = atomicCAS(line, kFree, cluster);
    return holder == kFree || holder == cluster;
  }

  Storage& storage_;
  const ForceSums<SinglePrecision>& forces_;
};

template <class Body>
struct CachedForces {
  static constexpr int kMostThreads = ForceCache::kBlockSize;
  static constexpr int kLeastBlocks = 4;

  int count;
  Body body;

  __device__ void operator()() const {
    __shared__ ForceCache::Storage storage;
    const ForceCache cache(storage, body.forces);
    await_earlier_kernels();
    const int i = static_cast<int>(blockIdx.x * ForceCache::kBlockSize + threadIdx.x);
    if (i < count) body(i, cache);
    cache.flush();
  }
};

// Calls body(i, cache), which adds to the cache in place of body.forces.
template <class Body>
void for_each_with_force_cache(DeviceStream& stream, int count, const Body& body) {
  launch_early(kernel_of<CachedForces<Body>>(), {divide_up(count, ForceCache::kBlockSize), ForceCache::kBlockSize},
               stream.handle(), {count, body});
}

}  // namespace tessera
