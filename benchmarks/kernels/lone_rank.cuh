#pragma once

#include "core/force_buffers.hpp"
#include "cuda/force_cache.cuh"
#include "cuda/gpu_pairs.cuh"
#include "decomposition/dealt_atoms.hpp"
#include "decomposition/local_terms.hpp"
#include "decomposition/migration.hpp"
#include "engine/forces/bonded/bonded_forces.hpp"
#include "engine/forces/mesh/mesh_platform.hpp"
#include "engine/gpu_platform.cuh"
#include "engine/integration/leap_frog.hpp"
#include "engine/planning/plan.hpp"
#include "physics/bonded_terms.hpp"

namespace tessera {

// The first rank of a decomposition with its real halo, but with no other rank to wait for. Each function without a
// result issues one of the engine's kernels.
class LoneRank {
 public:
  using B = DeviceBackend;
  using P = SinglePrecision;

  LoneRank(const Inputs& inputs, const Plan& plan)
      : plan_(plan),
        mesh_setup_(plan.mesh.value()),
        time_step_(static_cast<float>(inputs.parameters.time_step)),
        context_{*plan.system_by_reach, plan_.pairs.parameters, {}},
        tables_(inputs.system),
        sites_(tables_),
        lattice_(std::vector{Lattice<P>(plan.domains.box)}),
        atoms_(lattice_.data(), plan.domains.atom_count),
        pairs_(plan.pairs, inputs.system),
        bonded_(context_),
        fragments_(context_),
        mesh_(mesh_setup_),
        influence_(influence_of(mesh_setup_), lattice_.data()),
        patches_(plan.domains.mesh_patches(mesh_setup_, plan.stray_distance())) {
    populate(inputs.state);
    search();
    prune();
    forces_.resize(atoms_.slots());
    no_forces_.resize(atoms_.slots());
  }

  void search() {
    atoms_.arrange(stream_, plan_.domains.cell_grid(0), {home_.data(), home_atoms(), halo_.data(), halo_atoms()},
                   sites_.lookup());
    fragments_.rebuild(stream_, atoms_.clusters(), atoms_.index());
    bonded_.rebuild(stream_, atoms_.clusters(), atoms_.index());
    pairs_.start_search(stream_, atoms_.clusters(), sites_.lookup(), plan_.domains.box, plan_.radii);
    pairs_.finish_search(stream_);
  }

  void prune() { pairs_.prune(stream_, atoms_.clusters(), {0, atoms_.clusters().count}); }
  void pairs_local() { pairs_.compute(stream_, atoms_.clusters(), atoms_.home_clusters(), forces(), {}, false); }
  void pairs_nonlocal() { pairs_.compute(stream_, atoms_.clusters(), atoms_.halo_clusters(), forces(), {}, false); }

  void bonded() {
    for_each_with_force_cache(
        stream_, bonded_.size(),
        BondedForces<P, Bonded::List>{bonded_.list(), atoms_.particles(), lattice_.data(), forces(), {}});
  }

  void pme_spread() {
    GpuInterpolation::spread(stream_, mesh_setup_, mesh_atoms(), mesh_.charge_grid().data(), scale_.faults);
  }
  void pme_fft() { mesh_.solve(stream_, influence_.adding_to({}), scale_.faults); }
  void pme_gather() {
    GpuInterpolation::gather(stream_, mesh_setup_, mesh_atoms(), mesh_.potential(), lattice_.data(), forces());
  }

  // Forwards and backwards in turn, so that the atoms stay where they are.
  void update() {
    time_step_ = -time_step_;
    const MovingAtoms<P> moving{atoms_.particles(), atoms_.velocities(), atoms_.clusters().atoms,
                                lattice_.data(),    time_step_,          1 / time_step_,
                                scale_.faults};
    stream_.for_each(fragments_.size(), LeapFrog<P, Fragments::List, false, true>{
                                            fragments_.list(),
                                            moving,
                                            no_forces_.sums(scale_),
                                            {CouplingQuantities({}), 0, nullptr, nullptr, nullptr, nullptr},
                                            {},
                                            {}});
  }

  [[nodiscard]] DeviceStream& stream() { return stream_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] int home_atoms() const { return static_cast<int>(home_.size()); }
  [[nodiscard]] int halo_atoms() const { return static_cast<int>(halo_.size()); }
  [[nodiscard]] int patch_points() const { return patches_.front().size(); }
  [[nodiscard]] std::int64_t listed_pairs() { return pairs_.count_pairs(stream_, atoms_.clusters()); }

 private:
  using Bonded = LocalTerms<B, CommonTerms<float>>;
  using Fragments = LocalTerms<B, FragmentKinds<float>>;

  void populate(const State& state) {
    const DomainLayout& layout = plan_.domains;
    std::vector<AtomRecord<P>> all;
    for (int atom = 0; atom < layout.atom_count; ++atom) {
      const Vec3d velocity = state.velocities.empty() ? Vec3d{} : state.velocities[atom];
      all.push_back(AtomRecord<P>::at(Unwrapped<P>::at(layout.box, state.positions[atom]), atom, velocity.as<float>()));
    }
    const DealtAtoms<P> dealt =
        deal_atoms<P>([&](int atom) { return all[atom]; }, tables_.lookup(), layout, layout.grid.size());
    const auto records_of = [&](int rank) {
      const auto first = dealt.records.begin() + std::reduce(dealt.counts.begin(), dealt.counts.begin() + rank);
      return std::vector(first, first + dealt.counts[rank]);
    };

    std::vector<AtomRecord<P>> halo;
    const std::vector<HaloDirection> directions = layout.halo_directions(0);
    for (std::size_t d = 0; d < directions.size(); ++d) {
      const HaloDirection sent = layout.halo_directions(directions[d].receive_from)[d];
      for (const AtomRecord<P>& record : records_of(directions[d].receive_from)) {
        if (sent.takes(record)) halo.push_back(sent.as_received(record));
      }
    }
    home_ = DeviceBuffer<AtomRecord<P>>(records_of(0));
    halo_ = DeviceBuffer<AtomRecord<P>>(halo);
  }

  ForceSums<P> forces() { return forces_.sums(scale_); }
  MeshAtoms<P> mesh_atoms() { return {atoms_.particles(), atoms_.home_slots(), patches_.front()}; }

  Plan plan_;
  MeshSetup mesh_setup_;
  float time_step_;
  TermContext context_;
  DeviceStream stream_;
  DeviceBuffer<int> fault_flags_{kFaultCount};
  WideScale scale_{.faults = {fault_flags_.data()}};
  PrototypeTables tables_;
  PrototypeBuffers<B> sites_;
  DeviceBuffer<Lattice<P>> lattice_;
  DeviceBuffer<AtomRecord<P>> home_, halo_;
  LocalAtoms<B> atoms_;
  ForceBuffers<B> forces_, no_forces_;
  GpuPairs pairs_;
  Bonded bonded_;
  Fragments fragments_;
  GpuMesh mesh_;
  InfluenceTables<B> influence_;
  std::vector<MeshPatch> patches_;
};

}  // namespace tessera
