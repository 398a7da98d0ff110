// The bonded terms whose atoms the halo is sure to hold.
#include "engine/forces/provider.hpp"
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
        terms_(cmaps_.context()) {}

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment /*now*/) override {
    terms_.rebuild(stream, domain_.atoms().clusters(), domain_.atoms().index());
  }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kHalo || terms_.size() == 0) return;
    const Clusters<P> clusters = domain_.atoms().clusters();
    const BondedForces<P, Terms::List> body{terms_.list(), clusters.particles, clusters.lattice, request.forces,
                                            request.sums};
    timer_.time(Phase::kBonded, streams_.nonlocal, [&] {
#ifdef __CUDACC__
      for_each_with_force_cache(streams_.nonlocal, terms_.size(), body);
#else
      streams_.nonlocal.for_each(terms_.size(), body);
#endif
    });
  }

  void add_to(std::vector<Census>& census) const override { census.push_back(census_of("bonded terms", terms_)); }

 private:
  using Terms = LocalTerms<ThisBackend, BondedTerms<Real>>;

  CmapTables<ThisBackend> cmaps_;
  Terms terms_;
};

}  // namespace

template <>
void declare<struct BondedForce>(const Inputs& /*inputs*/, Forces<ThisBackend>& forces) {
  forces.add<BondedProvider>();
}

}  // namespace tessera
