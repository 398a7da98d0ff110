#pragma once

#include <optional>

#include "decomposition/mesh/mesh_layout.hpp"
#include "decomposition/mesh/mesh_slab.hpp"
#include "decomposition/mesh/patch_exchange.hpp"
#include "decomposition/mesh/solved_mesh.hpp"

namespace tessera {

template <class Int>
struct StoreCharge {
  Int* grid;

  HOST_DEVICE void operator()(int point, Int sum) const { grid[point] = sum; }
};

// Each domain spreads and gathers on its own patch. The planes of the mesh are solved by a PME rank, or else by all
// ranks in slabs.
template <class Platform>
class PatchedMesh final : public MeshLayout<Platform> {
 public:
  using Base = MeshLayout<Platform>;
  using B = typename Base::B;
  using Step = typename Base::Step;

  PatchedMesh(const MeshContext<B>& context, const MeshSetup& setup, typename B::Stream& stream)
      : Base(context, setup), patches_(context.world.rank(), context.transport) {
    const World& world = context.world;
    if (!setup.on_own_rank) {
      slab_.emplace(stream, world.rank(), world.size(), context.transport, setup, context.domain.lattice());
    } else if (world.rank() == world.size() - 1) {
      whole_.emplace(setup, context.domain.lattice());
    }
  }

  void plan(typename B::Stream& stream, double margin) override {
    patches_.plan(stream, this->domain_.layout().mesh_patches(this->setup_, margin),
                  slab_ ? slab_->planes() : Shares::all_to(this->world_.size() - 1, this->setup_.points.x));
    if (slab_) slab_->store_influence(stream);
  }

  void begin(const Step& step) override {
    if (!whole_) this->spread(atoms(), patches_.own_charges(), step);
  }

  void send(const Step& /*step*/) override {
    this->timed(Phase::kPmeWait, [&] { patches_.send_charges(this->stream_); });
  }

  void solve(const Step& step) override {
    typename B::Stream& stream = this->stream_;
    this->timed(Phase::kPmeWait, [&] {
      if (slab_) return patches_.receive_charges(stream, slab_->charge_sink(step.faults()));
      patches_.receive_charges(
          stream, StoreCharge<typename B::Precision::Int>{whole_ ? whole_->charge_grid().data() : nullptr});
    });
    if (slab_) slab_->solve(stream, step.sums, this->timer_);
    if (whole_) this->timed(Phase::kPmeFft, [&] { whole_->solve(stream, step.sums, step.faults()); });
    const auto* potential = slab_ ? slab_->potential() : whole_ ? whole_->potential() : nullptr;
    this->timed(Phase::kPmeWait, [&] { patches_.send_potential(stream, potential); });
  }

  void finish(const Step& step) override {
    this->timed(Phase::kPmeWait, [&] { patches_.receive_potential(this->stream_); });
    if (!whole_) this->gather(atoms(), patches_.own_potential(), step.forces);
  }

 private:
  [[nodiscard]] auto atoms() const { return this->home_atoms(patches_.own_patch()); }

  PatchExchange<B> patches_;
  std::optional<MeshSlab<Platform>> slab_;
  std::optional<SolvedMesh<Platform>> whole_;
};

}  // namespace tessera
