// Kernels that give each cluster to one warp.
#pragma once

#include "core/device_backend.cuh"
#include "model/clusters.hpp"

namespace tessera {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;
inline constexpr int kClustersPerWarp = kWarpSize / kClusterSize;
// A block is one warp, so that its registers are free at once for the kernels of high-priority streams. Consumer GPUs
// hold only 16 blocks on a multiprocessor.
constexpr int resident_warps(int wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 800 && __CUDA_ARCH__ < 890
  return std::min(wanted, 16);
#else
  return wanted;
#endif
}

using Vec3f = Vec3<float>;
using GpuClusters = Clusters<SinglePrecision>;

__device__ inline int lane_index() { return static_cast<int>(threadIdx.x % kWarpSize); }
__device__ inline int warp_in_grid() { return static_cast<int>(blockIdx.x); }

// The number of lanes below this one that are set in a ballot.
__device__ inline int rank_in(unsigned ballot) { return __popc(ballot & ((1U << lane_index()) - 1)); }

__device__ inline Vec3f from_lane(Vec3f v, int lane) {
  return {__shfl_sync(kAllLanes, v.x, lane), __shfl_sync(kAllLanes, v.y, lane), __shfl_sync(kAllLanes, v.z, lane)};
}

__device__ inline Vec3f from_partner(Vec3f v, int lane_mask) {
  return {__shfl_xor_sync(kAllLanes, v.x, lane_mask), __shfl_xor_sync(kAllLanes, v.y, lane_mask),
          __shfl_xor_sync(kAllLanes, v.z, lane_mask)};
}

// For an index that is not negative. The compiler would merge this with the arithmetic around it, into twice the
// instructions.
template <class T>
__device__ T* element(T* array, int index) {
  T* address = nullptr;
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(address) : "r"(index), "n"(sizeof(T)), "l"(array));
  __builtin_assume(__isGlobal(address));
  return address;
}

// Float coordinates relative to a cluster's first atom.
class ClusterFrame {
 public:
  // Fillers are put here, where they are in range of nothing.
  static constexpr float kFarAway = 1e4F;

  __device__ ClusterFrame(const GpuClusters& clusters, int cluster)
      : clusters_(clusters),
        base_(cluster * kClusterSize),
        origin_(clusters.particles[base_].position),
        lattice_(*clusters.lattice) {}

  // The lanes of a warp take the cluster's slots in turn.
  [[nodiscard]] __device__ int own_slot() const { return base_ + lane_index() % kClusterSize; }

  [[nodiscard]] __device__ Vec3f own_position() const {
    const Particle<SinglePrecision> particle = clusters_.particles[own_slot()];
    return clusters_.atoms[own_slot()] == kFiller ? Vec3f{kFarAway, 0, 0}
                                                  : lattice_.vector(particle.position - origin_);
  }

  [[nodiscard]] __device__ Vec3f locate(Particle<SinglePrecision> particle, SlotImage image) const {
    return lattice_.vector(particle.position - origin_ + whole_boxes<SinglePrecision>(image.boxes()));
  }

 private:
  const GpuClusters& clusters_;
  int base_;
  Position<SinglePrecision> origin_;
  Lattice<SinglePrecision> lattice_;
};

// The second dimension counts the warps for each cluster.
template <class... Parameters, class... Arguments>
void launch_per_cluster(void (*kernel)(Parameters...), DeviceStream& stream, dim3 clusters, std::size_t shared_bytes,
                        const Arguments&... arguments) {
  if (clusters.x == 0) return;
  // With larger tables, that division would hold too few blocks.
  constexpr std::size_t kMostCommonBytes = 4096;
  if (shared_bytes <= kMostCommonBytes) ask_for_common_memory_division(reinterpret_cast<const void*>(kernel));
  kernel<<<clusters, kWarpSize, shared_bytes, stream.handle()>>>(arguments...);
  check_launch();
}

}  // namespace tessera
