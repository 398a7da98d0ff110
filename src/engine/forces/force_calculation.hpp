#pragma once

#include <deque>

#include "decomposition/domain.hpp"
#include "decomposition/long_range.hpp"
#include "engine/forces/far_terms.hpp"
#include "engine/forces/position_restraints.hpp"
#include "engine/forces/virtual_sites.hpp"
#include "engine/job.hpp"
#include "engine/plugins/external_force.hpp"

namespace tessera {

struct ForceWork {
  bool prune = true;
  bool advances = false;  // it is a step of dynamics, not a trial
};

// All forces of a step, on three streams.
template <class Platform>
class ForceCalculation {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  using Bonded = LocalTerms<B, BondedTerms<typename P::Real>>;

  ForceCalculation(const Job& job, Domain<B>& domain, const Stream& local, PhaseTimer<B>& timer)
      : has_other_ranks_(job.world.size() > 1),
        domain_(domain),
        timer_(timer),
        context_{job.inputs.system, job.plan.pairs.parameters, upload_cmaps(job.inputs.system)},
        pairs_(job.plan.pairs, job.inputs.system.lj),
        bonded_(context_),
        far_(job.world, job.transport, far_system(job.inputs.system), context_),
        restraints_(job.inputs.system.position_restraints, job.plan.domains.box),
        virtual_sites_(context_),
        long_range_(job.world, job.transport, job.plan.pme, domain, timer) {
    timer.name_streams({&local, &nonlocal_, &mesh_});
    for (int number = 0; number < std::ssize(job.plan.additions.plugins); ++number)
      external_.emplace_back(job, number, domain);
  }

  // A transport may block the host, so the work that can overlap a transfer is issued before it.
  void compute(Stream& local, ForceWork work, const ForceSums<P>& forces, const ScalarSums& sums) {
    LocalAtoms<B>& atoms = domain_.atoms();
    Halo<B>& halo = domain_.halo();
    const Faults faults = forces.wide_scale.faults;

    nonlocal_.wait_for(local);
    mesh_.wait_for(local);
    // The mesh has the longest chain of kernels, so it starts first.
    long_range_.spread_own(mesh_, faults);
    pair_forces(local, Phase::kPairsLocal, atoms.home_clusters(), work, forces, sums);
    far_.compute(nonlocal_, atoms.clusters(), forces, sums);
    long_range_.send_atoms(nonlocal_, faults);

    if (halo.exists()) timer_.time(Phase::kHaloPositions, nonlocal_, [&] { halo.share_positions(nonlocal_, atoms); });
    keep_order(mesh_, nonlocal_);
    pair_forces(nonlocal_, Phase::kPairsNonlocal, atoms.halo_clusters(), work, forces, sums);
    bonded_forces(forces, sums);
    long_range_.join_charges(mesh_, sums, faults);
    keep_order(nonlocal_, mesh_);
    long_range_.solve(mesh_, forces, sums);
    if (halo.exists())
      timer_.time(Phase::kHaloForces, nonlocal_, [&] { halo.return_forces(nonlocal_, atoms, forces); });
    external_forces(nonlocal_, work, forces, sums);

    keep_order(mesh_, nonlocal_);
    long_range_.return_results(mesh_, forces);
    local.wait_for(nonlocal_);
    local.wait_for(mesh_);
    virtual_sites_.spread(local, atoms, forces, sums);
  }

  void external_forces(Stream& stream, ForceWork work, const ForceSums<P>& forces, const ScalarSums& sums,
                       Nudge nudge = {}) {
    for (ExternalForce<B>& force : external_)
      timer_.time(Phase::kExternal, stream, [&] { force.compute(stream, work.advances, forces, sums, nudge); });
  }

  // After the domain has been repartitioned.
  void rebuild(Stream& stream, const Plan& plan) {
    LocalAtoms<B>& atoms = domain_.atoms();
    long_range_.plan(stream, plan.mesh, plan.stray_distance());
    far_.locate(stream, atoms);
    restraints_.locate(stream, atoms);
    virtual_sites_.terms().rebuild(stream, atoms.clusters(), atoms.index());
    bonded_.rebuild(stream, atoms.clusters(), atoms.index());
    pairs_.search(stream, atoms.clusters(), domain_.prototypes(), plan.domains.box, plan.radii);
    for (ExternalForce<B>& force : external_) force.rebuild(stream);
  }

  std::int64_t count_pairs(Stream& stream) {
    const Clusters<P> clusters = domain_.atoms().clusters();
    pairs_.prune(stream, clusters, {0, clusters.count});
    return pairs_.count_pairs(stream, clusters);
  }

  void follow_far_atoms(const StartingAtoms<P>& start) { far_.follow_from(start); }

  [[nodiscard]] const TermContext& context() const { return context_; }
  [[nodiscard]] const Bonded& bonded() const { return bonded_; }
  [[nodiscard]] VirtualSites<B>& virtual_sites() { return virtual_sites_; }
  [[nodiscard]] std::deque<ExternalForce<B>>& external() { return external_; }

 private:
  using CmapNode = typename Cmap<typename P::Real>::Node;

  void pair_forces(Stream& stream, Phase phase, ClusterRange range, ForceWork work, const ForceSums<P>& forces,
                   const ScalarSums& sums) {
    if (range.count == 0) return;
    const Clusters<P> clusters = domain_.atoms().clusters();
    if (work.prune) timer_.time(Phase::kSearch, stream, [&] { pairs_.prune(stream, clusters, range); });
    timer_.time(phase, stream, [&] { pairs_.compute(stream, clusters, range, forces, sums); });
  }

  void bonded_forces(const ForceSums<P>& forces, const ScalarSums& sums) {
    const Clusters<P> clusters = domain_.atoms().clusters();
    if (clusters.count == 0) return;
    timer_.time(Phase::kBonded, nonlocal_, [&] {
      Platform::add_forces(
          nonlocal_, bonded_.size(),
          BondedForces<P, typename Bonded::List>{bonded_.list(), clusters.particles, clusters.lattice, forces, sums});
      restraints_.compute(nonlocal_, clusters, forces, sums);
    });
  }

  // The transfers form one chain across the streams, the same on every rank, so none can wait for a later one.
  void keep_order(Stream& later, Stream& earlier) const {
    if (has_other_ranks_) later.wait_for(earlier);
  }

  std::vector<const void*> upload_cmaps(const System& system) {
    std::vector<const void*> addresses;
    cmaps_.reserve(system.cmap_grids.size());
    for (const CmapGrid& grid : system.cmap_grids) {
      std::vector<CmapNode> nodes;
      for (const std::array<double, 4>& node : cmap_nodes(grid)) std::ranges::copy(node, nodes.emplace_back().begin());
      addresses.push_back(cmaps_.emplace_back(nodes).data());
    }
    return addresses;
  }

  bool has_other_ranks_;
  Domain<B>& domain_;
  PhaseTimer<B>& timer_;
  // Other ranks wait for the halo, and the mesh is a long chain of short kernels, so both go ahead of the local pairs.
  Stream nonlocal_{Stream::Priority::kHigh};
  Stream mesh_{Stream::Priority::kHigh};
  std::vector<typename B::template Buffer<CmapNode>> cmaps_;
  TermContext context_;
  typename Platform::Pairs pairs_;
  Bonded bonded_;
  FarTerms<B> far_;
  PositionRestraints<B> restraints_;
  VirtualSites<B> virtual_sites_;
  LongRange<Platform> long_range_;
  std::deque<ExternalForce<B>> external_;
};

}  // namespace tessera
