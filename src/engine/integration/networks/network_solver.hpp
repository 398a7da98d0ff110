#pragma once

#include <algorithm>

#include "decomposition/domain.hpp"
#include "engine/integration/networks/patch_loops.hpp"
#include "engine/job.hpp"

namespace tessera {

// Solves the constraints of all networks, each on its host. All ranks make the same calls.
template <class B, class Real>
class NetworkSolver {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  using Sets = HostedSets<B, FreeMove<P, Real>, PaddedVec3<Real>>;

  NetworkSolver(const Job& job, const NetworkTables& tables)
      : sets_(job.world, job.transport, job.plan.domains.grid.size() > 1, tables.sets),
        batches_{Batch(tables.patches, false), Batch(tables.patches, true)},
        cut_networks_(tables.cut_networks),
        links_(tables.links),
        colour_starts_(tables.colour_starts),
        impulses_(tables.constraints),
        cut_rods_(tables.rods),
        cut_impulses_(tables.rods) {}

  // Its questions are the free moves, and its answers what must be added to them.
  [[nodiscard]] Sets& sets() { return sets_; }

  [[nodiscard]] PatchLink* links() { return links_.data(); }

  void solve(Stream& stream, const Lattice<P>* lattice, ShakeGoal goal, Faults faults,
             const ConstraintTally& tally = {}) {
    if (impulses_.size() == 0) return;
    const NetworkView<P, Real> view = view_for(lattice, goal, faults);
    sets_.ask(stream);
    for (const Batch& batch : batches_)
      for_each_team(stream, batch.size(), batch.shape, SolvePatches<P, Real>{view, batch.patches.data()});
    for_each_team(stream, static_cast<int>(cut_networks_.size()), {TeamShape::kMostThreads},
                  MendSeams<P, Real>{view, cut_networks_.data(), cut_rods_.data(), cut_impulses_.data()});
    sets_.answer(stream);
    if (!tally.any()) return;
    for (const Batch& batch : batches_)
      for_each_team(stream, batch.size(), batch.shape, TallyPatches<P, Real>{view, batch.patches.data(), tally});
  }

  // After a solution, and with velocities for the questions: see RecoilPatches.
  void recoil(Stream& stream) {
    if (impulses_.size() == 0) return;
    sets_.ask(stream);
    for (const Batch& batch : batches_)
      for_each_team(stream, batch.size(), batch.shape,
                    RecoilPatches<P, Real>{view_for(nullptr, {}, {}), batch.patches.data()});
    sets_.answer(stream);
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  NetworkView<P, Real> view_for(const Lattice<P>* lattice, ShakeGoal goal, Faults faults) {
    return {sets_.hosts(),
            links_.data(),
            colour_starts_.data(),
            sets_.questions(),
            sets_.answers(),
            impulses_.data(),
            lattice,
            goal,
            faults};
  }

  // Small molecules are launched by themselves, or each would take up as many threads as a protein's patch.
  struct Batch {
    TeamShape shape;
    Buffer<Patch> patches;

    Batch(std::vector<Patch> all, bool of_large_ones) {
      constexpr int kWarp = TeamShape::kLeastThreads;
      std::erase_if(all, [&](const Patch& patch) { return (patch.links > kWarp) != of_large_ones; });
      for (const Patch& patch : all) {
        shape.threads = std::max(shape.threads, divide_up(patch.links, kWarp) * kWarp);
        shape.scratch_bytes = std::max(shape.scratch_bytes, SolvePatches<P, Real>::scratch_bytes(patch, B::kOnGpu));
      }
      patches = Buffer<Patch>(all);
    }

    [[nodiscard]] int size() const { return static_cast<int>(patches.size()); }
  };
  static_assert(Patch::kMostLinks <= TeamShape::kMostThreads);

  Sets sets_;
  std::array<Batch, 2> batches_;
  Buffer<CutNetwork> cut_networks_;
  Buffer<PatchLink> links_;
  Buffer<int> colour_starts_;
  Buffer<Real> impulses_;
  Buffer<Rod<Real>> cut_rods_;
  Buffer<Real> cut_impulses_;
};

}  // namespace tessera
