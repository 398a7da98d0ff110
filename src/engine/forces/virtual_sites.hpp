#pragma once

#include <optional>

#include "decomposition/local_atoms.hpp"
#include "decomposition/local_terms.hpp"
#include "engine/forces/scattered_sites.hpp"

namespace tessera {

// A site in a bundle lives on the rank of its parents, so neither building it nor spreading its force needs
// communication. Nor does any site of an undivided system.
template <class B>
class VirtualSites {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  using Terms = LocalTerms<B, KindList<SiteConstruction<typename P::Real>>>;

  VirtualSites(const Job& job, const TermContext& context)
      : VirtualSites(job, context,
                     job.plan.domains.grid.size() > 1 && has_scattered_sites(context.system)
                         ? std::optional<ScatteredSiteTables>(context.system)
                         : std::nullopt) {}

  [[nodiscard]] Terms& terms() { return terms_; }

  // After each search.
  void rebuild(Stream& stream, LocalAtoms<B>& atoms) {
    terms_.rebuild(stream, atoms.clusters(), atoms.index());
    if (scattered_) scattered_->rebuild(stream, atoms);
  }

  void build(Stream& stream, LocalAtoms<B>& atoms) {
    for (int level = 0; level < levels_; ++level) {
      const Level body{terms_.list(), atoms.particles(), atoms.clusters().lattice, level};
      stream.for_each(terms_.size(), [=] HOST_DEVICE(int i) { body.build(i); });
    }
    if (scattered_) scattered_->build(stream, atoms);
  }

  void spread(Stream& stream, LocalAtoms<B>& atoms, const ForceSums<P> forces, const ScalarSums sums) {
    for (int level = levels_ - 1; level >= 0; --level) {
      const Level body{terms_.list(), atoms.particles(), atoms.clusters().lattice, level};
      stream.for_each(terms_.size(), [=] HOST_DEVICE(int i) { body.spread(i, forces, sums); });
    }
    if (scattered_) scattered_->spread(stream, atoms, forces, sums);
  }

 private:
  using Level = SiteLevel<P, typename Terms::List>;

  VirtualSites(const Job& job, const TermContext& context, const std::optional<ScatteredSiteTables>& tables)
      : terms_({tables ? tables->rest : context.system, context.nonbonded, {}}), levels_(site_levels(context)) {
    if (tables) scattered_.emplace(job, *tables, TermContext{tables->gathered, context.nonbonded, {}});
  }

  Terms terms_;
  int levels_;
  std::optional<ScatteredSites<B>> scattered_;
};

}  // namespace tessera
