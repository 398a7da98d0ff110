// The bonded terms whose atoms the halo is sure to hold.
#include "engine/forces/provider.hpp"
#include "core/device_load.hpp"
#include "core/this_backend.hpp"
#include "decomposition/local_terms.hpp"
#include "engine/forces/bonded/bonded_forces.hpp"
#include "engine/forces/bonded/cmap_tables.hpp"
#include "physics/bonded_terms.hpp"

#ifdef __CUDACC__
#include "cuda/force_cache.cuh"
#endif

namespace tessera {
namespace {

class BondedProvider final : public ForceProvider<ThisBackend> {
 public:
  explicit BondedProvider(const ForceContext<ThisBackend>& context)
      : ForceProvider(context, "bonded terms"),
        cmaps_(*job_.plan.system_by_reach, job_.plan.pairs.parameters),
        common_(cmaps_.context()),
        rare_(cmaps_.context()) {
    const bool fills_gpu = job_.plan.domains.atom_count >= kAtomsThatFillGpu;
    if (job_.world.size() == 1) own_stream_.emplace(fills_gpu ? Stream::Priority::kLow : Stream::Priority::kHigh);
  }

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment /*now*/) override {
    common_.rebuild(stream, domain_.atoms().clusters(), domain_.atoms().index());
    rare_.rebuild(stream, domain_.atoms().clusters(), domain_.atoms().index());
  }

  void enqueue(Stage stage, const Request& request) override {
    if (common_.size() + rare_.size() == 0) return;
    if (stage == Stage::kEarly && own_stream_) own_stream_->wait_for(streams_.local);
    if (stage == Stage::kLate && own_stream_) streams_.local.wait_for(*own_stream_);
    if (stage != Stage::kHalo) return;
    timer_.time(Phase::kBonded, stream(), [&] {
      compute(common_, request);
      compute(rare_, request);
    });
  }

  void add_to(std::vector<Census>& census) const override {
    census.push_back(
        {"bonded terms", common_.count() + rare_.count(), common_.size_in_system() + rare_.size_in_system()});
  }

 private:
  Stream& stream() { return own_stream_ ? *own_stream_ : streams_.nonlocal; }

  template <class Terms>
  void compute(const Terms& terms, const Request& request) {
    if (terms.size() == 0) return;
    const Clusters<P> clusters = domain_.atoms().clusters();
    const BondedForces<P, typename Terms::List> body{terms.list(), clusters.particles, clusters.lattice, request.forces,
                                                     request.sums};
#ifdef __CUDACC__
    for_each_with_force_cache(stream(), terms.size(), body);
#else
    stream().for_each(terms.size(), body);
#endif
  }

  CmapTables<ThisBackend> cmaps_;
  LocalTerms<ThisBackend, CommonTerms<Real>> common_;
  LocalTerms<ThisBackend, RareTerms<Real>> rare_;
  // With no halo to wait for them, a large system's terms fill the GPU while the pair kernel runs out.
  std::optional<Stream> own_stream_;
};

}  // namespace

template <>
void declare<struct BondedForce>(const Inputs& /*inputs*/, Forces<ThisBackend>& forces) {
  forces.add<BondedProvider>();
}

}  // namespace tessera
