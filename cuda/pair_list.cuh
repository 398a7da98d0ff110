// The pair list has two levels. A search lists, for each cluster, the clusters within the outer radius. Every few
// steps that is pruned to the single atoms within the inner radius, which fills a tile of 8 x 1 pairs far better than
// whole clusters would. In both, the few entries that need a mask come first.
#pragma once

#include "cuda/warp.cuh"
#include "physics/cluster_search.hpp"
#include "physics/pair_potential.hpp"

namespace tessera {

struct alignas(8) ListLength {
  int masked = 0;
  int plain = 0;
};

// All in one load, since a warp has nothing to do until it has them.
struct alignas(16) InnerExtent {
  int start = 0;  // in units of a warp
  int masked = 0;
  int total = 0;
};

struct PairListView {
  ListLength capacity;  // of a cluster's outer list
  SlotImage* outer;     // each cluster by its last atom, which also tells its size
  PairMask* outer_masks;
  ListLength* outer_lengths;
  // An inner list has room for every atom of its outer list, so pruning cannot overflow.
  int* inner_starts;
  SlotImage* inner;
  PairMask* inner_masks;
  InnerExtent* inner_extents;

  [[nodiscard]] __device__ SlotImage* outer_of(int cluster) const {
    return outer + std::int64_t{cluster} * (capacity.masked + capacity.plain);
  }
  [[nodiscard]] __device__ SlotImage* inner_at(int start) const { return inner + std::int64_t{start} * kWarpSize; }
  [[nodiscard]] __device__ std::int64_t first_mask(int cluster) const {
    return std::int64_t{cluster} * capacity.masked * kClusterSize;
  }
};

// A large system's lists lie outside the L2 cache. This asks for the first 1,024 entries of one, a line to each lane.
__device__ inline void prefetch_list(const SlotImage* list, int length) {
  if (const int entry = lane_index() * kWarpSize; entry < length)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(list + entry));
}

class PairList {
 public:
  void start_search(DeviceStream& stream, const GpuClusters& clusters, const PrototypeLookup& prototypes,
                    const Box& box, ListRadii radii);
  // Waits for the stream. Lists that were too short grow, and are searched again.
  void finish_search(DeviceStream& stream);
  void prune(DeviceStream& stream, const GpuClusters& clusters, ClusterRange range);

  // In the inner list. It waits for the stream.
  std::int64_t count_pairs(DeviceStream& stream, int clusters);

  [[nodiscard]] PairListView view();

 private:
  void allocate(int clusters);
  void launch_search(DeviceStream& stream);
  [[nodiscard]] int* search_results() { return inner_starts_.data() + clusters_.count; }

  // Of the latest search.
  GpuClusters clusters_{};
  PrototypeLookup prototypes_{};
  Vec3i cell_reach_;
  ListRadii radii_{};

  ListLength capacity_;
  Capacity inner_room_;
  DeviceBuffer<SlotImage> outer_, inner_;
  DeviceBuffer<PairMask> outer_masks_, inner_masks_;
  DeviceBuffer<ListLength> outer_lengths_;
  DeviceBuffer<InnerExtent> inner_extents_;
  DeviceBuffer<std::int64_t> pair_count_{1};
  DeviceBuffer<int> inner_starts_;  // followed by their total and the two capacities that the search needed
};

}  // namespace tessera
