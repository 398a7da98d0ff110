// Lennard-Jones, and the part of Coulomb that ends at the cut-off.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"

#ifdef __CUDACC__
#include "cuda/gpu_pairs.cuh"
#else
#include "cpu/cpu_pairs.hpp"
#endif

namespace tessera {
namespace {

#ifdef __CUDACC__
using PairKernels = GpuPairs;
#else
using PairKernels = CpuPairs;
#endif

class PairProvider final : public ForceProvider<ThisBackend> {
 public:
  explicit PairProvider(const ForceContext<ThisBackend>& context)
      : ForceProvider(context, "pairs"), pairs_(job_.plan.pairs, job_.inputs.system) {}

  void rebuild(Stream& stream, const Plan& plan, Moment /*now*/) override {
    streams_.search().wait_for(stream);
    pairs_.start_search(streams_.search(), domain_.atoms().clusters(), domain_.prototypes(), plan.domains.box,
                        plan.radii);
  }

  void finish_rebuild() override { pairs_.finish_search(streams_.search()); }

  void enqueue(Stage stage, const Request& request) override {
    if (stage == Stage::kHome) compute(streams_.local, Phase::kPairsLocal, domain_.atoms().home_clusters(), request);
    if (stage == Stage::kHalo)
      compute(streams_.nonlocal, Phase::kPairsNonlocal, domain_.atoms().halo_clusters(), request);
  }

  std::int64_t count_pairs(Stream& stream) override {
    const Clusters<P> clusters = domain_.atoms().clusters();
    pairs_.prune(stream, clusters, {0, clusters.count});
    return pairs_.count_pairs(stream, clusters);
  }

 private:
  void compute(Stream& stream, Phase phase, ClusterRange range, const Request& request) {
    if (range.count == 0) return;
    const Clusters<P> clusters = domain_.atoms().clusters();
    if (request.work.prunes) timer_.time(Phase::kSearch, stream, [&] { pairs_.prune(stream, clusters, range); });
    timer_.time(phase, stream, [&] {
      pairs_.compute(stream, clusters, range, request.forces, request.sums, request.work.only_virial);
    });
  }

  PairKernels pairs_;
};

}  // namespace

template <>
void declare<struct PairForce>(const Inputs& /*inputs*/, Forces<ThisBackend>& forces) {
  forces.add<PairProvider>();
}

}  // namespace tessera
