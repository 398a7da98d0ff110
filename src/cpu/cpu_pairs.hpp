// Pair search and pair forces in double precision, written plainly: the oracle for the GPU's.
#pragma once

#include <vector>

#include "core/host_backend.hpp"
#include "model/quantities.hpp"
#include "physics/cluster_search.hpp"
#include "physics/pair_potential.hpp"

namespace tessera {

class CpuPairs {
 public:
  using P = DoublePrecision;

  CpuPairs(const PairSetup& setup, const System& system);

  void start_search(HostStream& stream, const Clusters<P>& clusters, const PrototypeLookup& prototypes, const Box& box,
                    ListRadii radii);
  static void finish_search(HostStream& /*stream*/) {}
  void prune(HostStream& stream, const Clusters<P>& clusters, ClusterRange range);
  void compute(HostStream& stream, const Clusters<P>& clusters, ClusterRange range, const ForceSums<P>& forces,
               const ScalarSums& sums, bool only_virial) const;

  // Those that the pruned list makes the kernel go through, in range or not.
  [[nodiscard]] std::int64_t count_pairs(HostStream& stream, const Clusters<P>& clusters) const;

 private:
  // An atom near a cluster.
  struct Neighbour {
    SlotImage image;
    PairMask mask;
  };

  void search_cluster(const Clusters<P>& clusters, int cluster, const PrototypeLookup& prototypes, Vec3i reach);
  [[nodiscard]] PowerTerm<double> extra_term(int type, int other_type, double r2, double inverse_r) const;
  void compute_cluster(const Clusters<P>& clusters, int cluster, const ForceSums<P>& forces, const ScalarSums& sums,
                       bool only_virial) const;

  PairPotential<double> potential_;
  LennardJonesTable lj_;
  PairExtra extra_;
  std::vector<double> extra_coefficients_;
  ListRadii radii_{};

  std::vector<std::vector<Neighbour>> outer_;  // by cluster
  std::vector<std::vector<Neighbour>> inner_;
};

}  // namespace tessera
