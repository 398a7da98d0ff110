#include "cuda/pair_list.cuh"

#include <utility>

#include "core/atomics.hpp"

namespace tessera {
namespace {

// Tests whether an atom is within a radius of any of a cluster's, in four instructions a pair.
class ClusterReach {
 public:
  __device__ ClusterReach(const GpuClusters& clusters, int cluster, float radius)
      : frame_(clusters, cluster), radius2_(square(radius)) {
    const Vec3f own = frame_.own_position();
    UNROLL for (int i = 0; i < kClusterSize; ++i) {
      minus_twice_[i] = from_lane(-2.0F * own, i);
      squares_[i] = __shfl_sync(kAllLanes, norm2(own), i);
    }
  }

  [[nodiscard]] __device__ bool covers(Particle<SinglePrecision> particle, SlotImage image) const {
    const Vec3f x = frame_.locate(particle, image);
    float least = radius2_;
    UNROLL for (int i = 0; i < kClusterSize; ++i) {
      const Vec3f a = minus_twice_[i];
      least = fminf(least, mad(a.z, x.z, mad(a.y, x.y, mad(a.x, x.x, squares_[i]))));
    }
    return least + norm2(x) < radius2_;
  }

 private:
  ClusterFrame frame_;
  float radius2_;
  std::array<Vec3f, kClusterSize> minus_twice_;
  std::array<float, kClusterSize> squares_;
};

// The ballot among the eight lanes that share this lane's cluster.
__device__ unsigned cluster_ballot(bool predicate) {
  return (__ballot_sync(kAllLanes, predicate) >> (lane_index() & -kClusterSize)) & 0xFFU;
}

__device__ PairMask excluded_pairs(const Exclusions* exclusions, int atom) {
  unsigned suspects = 0;
  UNROLL for (int i = 0; i < kClusterSize; ++i) suspects |= exclusions[i].spans(atom) ? 1U << i : 0;
  PairMask mask;
  for (; suspects != 0; suspects &= suspects - 1) {
    const int i = __ffs(static_cast<int>(suspects)) - 1;
    if (exclusions[i].contains(atom)) mask.exclude(i);
  }
  return mask;
}

// The place of this lane's cluster among those that the warp appends to a list of `length`, which it then extends.
__device__ int append_cluster(bool appends, int& length) {
  const unsigned ballot = __ballot_sync(kAllLanes, appends);
  const int place = length + rank_in(ballot) / kClusterSize;
  length += __popc(ballot) / kClusterSize;
  return place;
}

// A warp tests four candidate clusters at a time, an atom to a lane.
__global__ void __launch_bounds__(kWarpSize)
    search_kernel(const __grid_constant__ GpuClusters clusters, const PrototypeLookup prototypes,
                  const PairListView list, const Vec3i cell_reach, const float radius, int* needed_capacity) {
  __shared__ Exclusions exclusions[kClusterSize];
  const int cluster = warp_in_grid();

  const int base = cluster * kClusterSize;
  const int j = lane_index() % kClusterSize;

  ListLength length;
  if (clusters.atoms[base] != kFiller) {
    if (lane_index() < kClusterSize) {
      const int atom = clusters.atoms[base + j];
      exclusions[j] =
          atom == kFiller ? Exclusions(atom, nullptr, 0) : prototypes.exclusions(atom, clusters.prototypes[base + j]);
    }
    __syncwarp();

    const auto is_perturbed = [&](int slot) {
      return clusters.atoms[slot] != kFiller && prototypes.perturbed[clusters.prototypes[slot]] != 0;
    };
    const unsigned own_perturbed = prototypes.perturbed != nullptr ? cluster_ballot(is_perturbed(base + j)) : 0;
    const ClusterReach reach(clusters, cluster, radius);
    SlotImage* outer = list.outer_of(cluster);
    for_each_candidate_run(clusters, cluster, cell_reach, [&](SlotImage first, int count) {
      for (int done = 0; done < count; done += kWarpSize) {
        const SlotImage image = first.next(std::min(done + lane_index(), count - 1));
        const int atom = done + lane_index() < count ? clusters.atoms[image.slot()] : kFiller;
        const bool listed =
            cluster_ballot(reach.covers(clusters.particles[image.slot()], image) & (atom != kFiller)) != 0;
        if (!__any_sync(kAllLanes, listed)) continue;

        PairMask mask = excluded_pairs(exclusions, atom);
        if (image.bits == SlotImage::of(base + j, {}).bits) mask.skip_from(j);
        if (prototypes.perturbed != nullptr) mask.skip(is_perturbed(image.slot()) ? 0xFFU : own_perturbed);
        const bool masked = cluster_ballot(listed && mask.bits != 0) != 0;
        const bool is_last = j + 1 == __popc(cluster_ballot(atom != kFiller));

        const int masked_place = append_cluster(masked, length.masked);
        const int plain_place = append_cluster(listed && !masked, length.plain);
        if (masked && masked_place < list.capacity.masked) {
          list.outer_masks[list.first_mask(cluster) + masked_place * kClusterSize + j] = mask;
          if (is_last) outer[masked_place] = image;
        }
        if (listed && !masked && is_last && plain_place < list.capacity.plain)
          outer[list.capacity.masked + plain_place] = image;
      }
    });
  }

  if (lane_index() != 0) return;
  list.outer_lengths[cluster] = length;
  list.inner_starts[cluster] = divide_up(length.masked + length.plain, +kClustersPerWarp);
  if (length.masked > list.capacity.masked) atomicMax(&needed_capacity[0], length.masked);
  if (length.plain > list.capacity.plain) atomicMax(&needed_capacity[1], length.plain);
}

// Calls keep(image, place in the outer list's atoms, place among those kept) for the atoms of `count` outer entries
// that are in reach. Returns how many those are.
template <class Keep>
__device__ int filter(const GpuClusters& clusters, const ClusterReach& reach, const SlotImage* entries, int count,
                      Keep keep) {
  if (count == 0) return 0;
  const auto last_atom = [&](int done) {
    return *element(entries, std::min(done + lane_index() / kClusterSize, count - 1));
  };
  const auto own_atom = [](SlotImage last) {
    return SlotImage{(last.bits & ~(kClusterSize - 1U)) + lane_index() % kClusterSize};
  };

  // The entries run two rounds ahead and their atoms one, so that neither load is waited for.
  SlotImage next = last_atom(0);
  SlotImage after_next = last_atom(kClustersPerWarp);
  Particle<SinglePrecision> next_particle = clusters.particles[own_atom(next).slot()];
  int kept = 0;
#pragma unroll 2
  for (int done = 0; done < count; done += kClustersPerWarp) {
    const SlotImage last = std::exchange(next, std::exchange(after_next, last_atom(done + 2 * kClustersPerWarp)));
    const Particle<SinglePrecision> particle = std::exchange(next_particle, clusters.particles[own_atom(next).slot()]);
    const SlotImage image = own_atom(last);
    const bool near =
        reach.covers(particle, image) & (image.bits <= last.bits) & (done + lane_index() / kClusterSize < count);
    const unsigned ballot = __ballot_sync(kAllLanes, near);
    if (near) keep(image, done * kClusterSize + lane_index(), static_cast<unsigned>(kept + rank_in(ballot)));
    kept += __popc(ballot);
  }
  return kept;
}

struct Prune {
  static constexpr int kMostThreads = kWarpSize;
  static constexpr int kLeastBlocks = resident_warps(24);

  GpuClusters clusters;
  PairListView list;
  ClusterRange range;
  float radius;

  __device__ void operator()() const {
    const int cluster = range.first + warp_in_grid();
    const ListLength outer_length = list.outer_lengths[cluster];
    const SlotImage* outer = list.outer_of(cluster);
    prefetch_list(outer + list.capacity.masked, outer_length.plain);
    const int start = list.inner_starts[cluster];
    SlotImage* inner = list.inner_at(start);
    const ClusterReach reach(clusters, cluster, radius);

    ListLength length;
    length.masked = filter(clusters, reach, outer, outer_length.masked, [&](SlotImage image, int from, unsigned to) {
      inner[to] = image;
      list.inner_masks[list.first_mask(cluster) + to] = list.outer_masks[list.first_mask(cluster) + from];
    });
    inner += length.masked;
    length.plain =
        filter(clusters, reach, outer + list.capacity.masked, outer_length.plain,
               [&](SlotImage image, int /*from*/, unsigned to) { *element(inner, static_cast<int>(to)) = image; });
    if (lane_index() == 0) list.inner_extents[cluster] = {start, length.masked, length.masked + length.plain};
  }
};

// The longest of all lists varies widely, and one rank that outgrows its room makes all capture their graphs again.
// In a small system too, that costs more than the memory.
int with_headroom(int needed, int capacity, int clusters) {
  constexpr int kFewClusters = 8192;
  return needed > 0 ? needed + needed / (GraphWatch::sizes_vary() || clusters < kFewClusters ? 2 : 8) + 4 : capacity;
}

}  // namespace

void PairList::start_search(DeviceStream& stream, const GpuClusters& clusters, const PrototypeLookup& prototypes,
                            const Box& box, ListRadii radii) {
  clusters_ = clusters;
  prototypes_ = prototypes;
  cell_reach_ = coarse_reach(box, radii.outer);
  radii_ = radii;
  launch_search(stream);
}

void PairList::finish_search(DeviceStream& stream) {
  for (;; launch_search(stream)) {
    const std::vector<int> read = stream.download(search_results(), 3);
    if (read[1] == 0 && read[2] == 0) {
      // Where sizes vary, the buffer has room to spare itself, and a second limit would be outgrown sooner.
      const int warps = GraphWatch::sizes_vary() ? read[0] : inner_room_.hold(read[0]);
      return inner_.resize(static_cast<std::size_t>(warps) * kWarpSize);
    }

    capacity_ = {with_headroom(read[1], capacity_.masked, clusters_.count),
                 with_headroom(read[2], capacity_.plain, clusters_.count)};
    outdate_graphs();
  }
}

void PairList::launch_search(DeviceStream& stream) {
  allocate(clusters_.count);
  stream.zero(search_results(), 3);
  launch_per_cluster(search_kernel, stream, clusters_.count, 0, clusters_, prototypes_, view(), cell_reach_,
                     static_cast<float>(radii_.outer), search_results() + 1);
  stream.exclusive_scan(inner_starts_.data(), clusters_.count + 1);
}

void PairList::prune(DeviceStream& stream, const GpuClusters& clusters, ClusterRange range) {
  launch_per_cluster(kernel_of<Prune>(), stream, range.count, 0,
                     Prune{clusters, view(), range, static_cast<float>(radii_.inner)});
}

std::int64_t PairList::count_pairs(DeviceStream& stream, int clusters) {
  const InnerExtent* extents = inner_extents_.data();
  std::int64_t* count = pair_count_.data();
  stream.zero(count, 1);
  stream.for_each(clusters, [=] __device__(int i) { combined_atomic_add(*count, extents[i].total); });
  return kClusterSize * stream.download(count, 1).front();
}

PairListView PairList::view() {
  return {capacity_,     outer_.data(),       outer_masks_.data(),  outer_lengths_.data(), inner_starts_.data(),
          inner_.data(), inner_masks_.data(), inner_extents_.data()};
}

void PairList::allocate(int clusters) {
  const std::size_t count = clusters;
  outer_.resize(count * (capacity_.masked + capacity_.plain));
  outer_masks_.resize(count * capacity_.masked * kClusterSize);
  inner_masks_.resize(count * capacity_.masked * kClusterSize);
  outer_lengths_.resize(count);
  inner_extents_.resize(count);
  inner_starts_.resize(count + 3);
}

}  // namespace tessera
