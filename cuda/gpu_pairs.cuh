#pragma once

#include "cuda/lj_tables.cuh"
#include "cuda/pair_list.cuh"
#include "model/quantities.hpp"

namespace tessera {

struct PairArguments;

class GpuPairs {
 public:
  GpuPairs(const PairSetup& setup, const System& system);

  void start_search(DeviceStream& stream, const GpuClusters& clusters, const PrototypeLookup& prototypes,
                    const Box& box, ListRadii radii) {
    list_radius_ = radii.inner;
    list_.start_search(stream, clusters, prototypes, box, radii);
  }
  void finish_search(DeviceStream& stream) { list_.finish_search(stream); }
  void prune(DeviceStream& stream, const GpuClusters& clusters, ClusterRange range) {
    list_.prune(stream, clusters, range);
  }
  void compute(DeviceStream& stream, const GpuClusters& clusters, ClusterRange range,
               const ForceSums<SinglePrecision>& forces, const ScalarSums& sums, bool only_virial);

  std::int64_t count_pairs(DeviceStream& stream, const GpuClusters& clusters) {
    return list_.count_pairs(stream, clusters.count);
  }

 private:
  int warps_per_cluster_;
  PairList list_;
  double list_radius_ = 0;
  PairPotential<float> potential_;
  DeviceBuffer<float2> lj_pairs_;
  DeviceBuffer<float> extra_;
  LjTableView lj_;
  void (*launch_)(DeviceStream&, const PairArguments&, bool only_virial);
};

}  // namespace tessera
