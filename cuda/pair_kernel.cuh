// A warp takes one cluster. Every lane holds all eight of its atoms in registers, and takes one listed atom at a time.
// That atom's force is then complete within the lane, and the cluster's forces meet across lanes only at the end.
#pragma once

#include <cfloat>
#include <utility>

#include "cuda/extra_tables.cuh"
#include "cuda/pair_list.cuh"
#include "model/quantities.hpp"

namespace tessera {

struct PairArguments {
  GpuClusters clusters;
  PairListView list;
  ClusterRange range;
  int warps_per_cluster;
  PairPotential<float> potential;
  LjTableView lj;
  ForceSums<SinglePrecision> forces;
  ScalarSums sums;
};

// The common forms of Lennard-Jones have their own kernels, free of branches.
enum class LjKernel { kShifted, kForceSwitched, kGeneral };

enum class PairSums { kNone, kVirial, kAll };

// The rounds of a cluster's list that one warp takes. In a small system several share the list, or most of the GPU
// would idle while each warp works through a whole one.
struct ListShare {
  int begin;
  int end;

  __device__ explicit ListShare(int length) : begin(0), end(length) {
    if (gridDim.y == 1) return;
    const int size = divide_up(length, static_cast<int>(gridDim.y) * kWarpSize) * kWarpSize;
    begin = static_cast<int>(blockIdx.y) * size;
    end = std::min(begin + size, length);
  }
};

// Reads a cluster's list a warp at a time. The entries run two rounds ahead and their atoms one, so that neither load
// is waited for.
class NeighbourStream {
 public:
  struct Neighbour {
    SlotImage image;
    Particle<SinglePrecision> particle;
    int lj_type;
  };

  __device__ NeighbourStream(const GpuClusters& clusters, const SlotImage* list, ListShare share)
      : clusters_(clusters), list_(list), last_(share.end - 1), next_(entry(share.begin)) {
    prefetch_list(list, share.end);
    leave(share.begin - kWarpSize);
  }

  // This lane's in the present round. Lanes past the end repeat the last.
  [[nodiscard]] __device__ const Neighbour& present() const { return present_; }

  // Leaves the round of the entries from `first` on.
  __device__ void leave(int first) {
    const SlotImage image = std::exchange(next_, entry(first + 2 * kWarpSize));
    present_ = {image, *element(clusters_.particles, image.slot()), *element(clusters_.lj_types, image.slot())};
  }

 private:
  [[nodiscard]] __device__ SlotImage entry(int first) const {
    return *element(list_, std::min(first + lane_index(), last_));
  }

  const GpuClusters& clusters_;
  const SlotImage* list_;
  int last_;
  SlotImage next_;
  Neighbour present_;
};

// Adds a pair's force to both atoms if it is wanted. The compiler would choose between the scale and zero, which takes
// one more instruction.
__device__ inline void add_pair_if(bool is_wanted, float scale, Vec3f d, Vec3f& first, Vec3f& second) {
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    asm("{ .reg .pred wanted; setp.ne.s32 wanted, %2, 0; @wanted fma.rn.ftz.f32 %0, %3, %5, %0; "
        "@wanted fma.rn.ftz.f32 %1, %4, %5, %1; }"
        : "+f"(first[axis]), "+f"(second[axis])
        : "r"(static_cast<int>(is_wanted)), "f"(scale), "f"(-scale), "f"(d[axis]));
  }
}

template <int kDegree, LjKernel kLj, class Table, class Extra, PairSums kSums>
class ClusterPairs {
 public:
  __device__ ClusterPairs(const PairArguments& arguments, int cluster, InnerExtent extent, ListShare share)
      : args_(arguments),
        cluster_(cluster),
        masked_(std::min(extent.masked, share.end)),
        share_(share),
        neighbours_(arguments.clusters, arguments.list.inner_at(extent.start), share),
        frame_(arguments.clusters, cluster),
        own_type_(arguments.clusters.lj_types[frame_.own_slot()]),
        table_(arguments.lj, own_type_),
        extra_(arguments.lj, own_type_) {
    const Vec3f own = frame_.own_position();
    const float charge = args_.potential.coulomb_constant * args_.clusters.particles[frame_.own_slot()].charge;
    UNROLL for (int i = 0; i < kClusterSize; ++i) {
      x_[i] = from_lane(own, i);
      charges_[i] = __shfl_sync(kAllLanes, charge, i);
    }
  }

  __device__ void run() {
    const PairMask* masks = args_.list.inner_masks + args_.list.first_mask(cluster_);
    int done = share_.begin;
    for (; done < masked_; done += kWarpSize)
      add_round<kClusterSize, true>(done, done + lane_index() < masked_ ? masks[done + lane_index()] : PairMask{});
    // Atoms with Lennard-Jones come first, and a cluster of water rarely has more than four.
    constexpr int kHalf = kClusterSize / 2;
    if (kLj != LjKernel::kGeneral && __shfl_sync(kAllLanes, own_type_, kHalf) == args_.lj.inert_type) {
      for (; done < share_.end; done += kWarpSize) add_round<kHalf, false>(done, {});
    } else {
      for (; done < share_.end; done += kWarpSize) add_round<kClusterSize, false>(done, {});
    }
    finish();
  }

 private:
  static constexpr bool kHasExtra = Extra::kKind != PairExtra::kNone;

  template <int kLjAtoms, bool kMasked>
  __device__ void add_round(int first, PairMask mask) {
    const PairPotential<float>& potential = args_.potential;
    const bool listed = lane_index() < share_.end - first;
    const NeighbourStream::Neighbour other = neighbours_.present();
    const LjRow lj = table_.template row<kLjAtoms>(other.lj_type);
    const ExtraRow extra = extra_.template row<kLjAtoms>(other.lj_type);
    Vec3f x = frame_.locate(other.particle, other.image);
    if (!listed) x.y = ClusterFrame::kFarAway;
    // Only now, so that the next atom can have this one's registers.
    neighbours_.leave(first);

    Vec3f other_force;
    UNROLL for (int i = 0; i < kClusterSize; ++i) {
      const Vec3f d = x_[i] - x;
      const float r2 = norm2(d);
      const bool in_range = r2 < potential.cutoff2 && !(kMasked && mask.skips(i));
      const bool excluded = kMasked && mask.excludes(i);
      const float inverse_r = excluded ? 0 : rsqrtf(r2);
      const float charges = charges_[i] * other.particle.charge;

      float scale = charges * mad(inverse_r, square(inverse_r), potential.smooth.slope<kDegree>(r2));
      if (i < kLjAtoms) scale = add_lj_force(scale, lj[i], r2, inverse_r);
      if (kHasExtra && i < kLjAtoms) scale = mad(extra[i], extra_term(r2, inverse_r).force, scale);
      add_pair_if(in_range, scale, d, forces_[i], other_force);
      if constexpr (kSums != PairSums::kAll) continue;

      coulomb_energy_ += in_range ? charges * (inverse_r - potential.smooth.potential<kDegree>(r2)) : 0;
      if (i < kLjAtoms) {
        const auto [dispersion, repulsion] = lj_terms(r2, inverse_r);
        // Atoms without Lennard-Jones may come so close that the twelfth power overflows.
        const float twelfth = fminf(repulsion.energy, FLT_MAX);
        lj_energy_ += in_range && !excluded ? mad(lj[i].y, twelfth, 2 * lj[i].x * dispersion.energy) : 0;
        if (kHasExtra) lj_energy_ += in_range ? 12 * extra[i] * extra_term(r2, inverse_r).energy : 0;
      }
    }
    // Positions within the cluster's frame are small, so the virial can be summed by atom in place of by pair.
    if constexpr (kSums != PairSums::kNone) virial_.add(x, other_force);
    if (listed) args_.forces.add(other.image.slot(), other_force);
  }

  [[nodiscard]] __device__ LjTerms<float> lj_terms(float r2, float inverse_r) const {
    if constexpr (kLj == LjKernel::kShifted) return args_.potential.lj.shifted(inverse_r);
    if constexpr (kLj == LjKernel::kForceSwitched) return args_.potential.lj.force_switched(r2, inverse_r);
    if constexpr (kLj == LjKernel::kGeneral) return args_.potential.lj.terms(r2, inverse_r);
  }

  [[nodiscard]] __device__ PowerTerm<float> extra_term(float r2, float inverse_r) const {
    constexpr int kOwnDegree = kLj == LjKernel::kGeneral ? kHighestSplitDegree : kUsualDispersionDegree;
    return args_.potential.template extra<Extra::kKind, kOwnDegree>(r2, inverse_r);
  }

  [[nodiscard]] __device__ float add_lj_force(float scale, float2 lj, float r2, float inverse_r) const {
    // Atoms without Lennard-Jones may come so close that r^-14 overflows.
    if constexpr (kLj == LjKernel::kGeneral) {
      const auto [dispersion, repulsion] = lj_terms(r2, inverse_r);
      return mad(lj.y, fminf(repulsion.force, FLT_MAX), mad(lj.x, dispersion.force, scale));
    }
    // Factoring out r^-8 avoids that, and saves an instruction.
    const float inverse_r2 = square(inverse_r);
    const float plain = mad(mad(lj.y, square(inverse_r2) * inverse_r2, lj.x), square(square(inverse_r2)), scale);
    return kLj == LjKernel::kShifted ? plain : args_.potential.lj.add_switch_force(plain, lj.x, lj.y, r2, inverse_r);
  }

  __device__ void finish() {
    if constexpr (kSums != PairSums::kNone) {
      UNROLL for (int i = 0; i < kClusterSize; ++i) virial_.add(x_[i], forces_[i]);
      add_virial(args_.sums, virial_, cluster_ * kWarpSize);
    }

    // In each round a lane hands half of its atoms to its partner, which takes 27 shuffles in place of 120.
    UNROLL for (int half = kClusterSize / 2; half > 0; half /= 2) {
      const bool upper = (lane_index() & half) != 0;
      UNROLL for (int i = 0; i < half; ++i) {
        const Vec3f low = forces_[i];
        const Vec3f high = forces_[i + half];
        forces_[i] = choose(upper, high, low) + from_partner(choose(upper, low, high), half);
      }
    }
    UNROLL for (int mask = kClusterSize; mask < kWarpSize; mask *= 2) forces_[0] += from_partner(forces_[0], mask);
    if (lane_index() < kClusterSize) args_.forces.add(frame_.own_slot(), forces_[0]);

    if constexpr (kSums == PairSums::kAll) {
      const int work_item = cluster_ * kWarpSize;
      args_.sums.add(quantity::energy(EnergyTerm::kCoulomb), coulomb_energy_, work_item);
      args_.sums.add(quantity::energy(EnergyTerm::kLj), lj_energy_ / 12, work_item);
    }
  }

  __device__ static Vec3f choose(bool first, Vec3f a, Vec3f b) {
    return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
  }

  const PairArguments& args_;
  int cluster_;
  int masked_;
  ListShare share_;
  NeighbourStream neighbours_;
  ClusterFrame frame_;
  int own_type_;
  Table table_;
  Extra extra_;
  std::array<Vec3f, kClusterSize> x_;
  std::array<float, kClusterSize> charges_;
  std::array<Vec3f, kClusterSize> forces_{};
  float coulomb_energy_ = 0;
  float lj_energy_ = 0;  // times 12
  Virial<float> virial_;
};

template <int kDegree, LjKernel kLj, class Table, class Extra, PairSums kSums>
struct PairForces {
  static constexpr int kMostThreads = kWarpSize;
  static constexpr int kLeastBlocks = resident_warps(kSums == PairSums::kNone ? 20 : 16);

  PairArguments arguments;

  __device__ void operator()() const {
    const int cluster = arguments.range.first + warp_in_grid();
    const InnerExtent extent = arguments.list.inner_extents[cluster];
    const ListShare share(extent.total);
    if (share.begin < share.end)
      ClusterPairs<kDegree, kLj, Table, Extra, kSums>(arguments, cluster, extent, share).run();
  }
};

}  // namespace tessera
