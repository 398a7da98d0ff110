#pragma once

#include <optional>

#include "decomposition/atom_service.hpp"
#include "decomposition/domain.hpp"
#include "decomposition/mesh_slab.hpp"
#include "decomposition/patch_exchange.hpp"

namespace tessera {

// The mesh forces, wherever they are computed. A step calls the five stages in order, with other work in between; each
// rank does its part of each.
template <class Platform>
class LongRange {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  LongRange(const World& world, Transport& transport, PmePlacement placement, Domain<B>& domain, PhaseTimer<B>& timer)
      : world_(world),
        transport_(transport),
        domain_(domain),
        timer_(timer),
        placement_(placement),
        serves_(has_pme_rank(placement) && world.rank() == world.size() - 1) {
    if (placement == PmePlacement::kRankGetsAtoms) {
      atom_service_.emplace(world, transport);
    } else if (placement != PmePlacement::kWholeOnEveryRank) {
      patches_.emplace(world.rank(), transport);
    }
  }

  // After each search. Until the next, no atom may get further than `margin` from its domain.
  void plan(Stream& stream, const std::optional<MeshSetup>& setup, double margin) {
    const bool is_new = setup && (!setup_ || setup_->points != setup->points);
    setup_ = setup;
    if (!setup) return;
    if (is_new && placement_ == PmePlacement::kSlabOnEveryRank) {
      slab_.emplace(stream, world_.rank(), world_.size(), transport_, *setup, domain_.lattice());
    } else if (is_new && (serves_ || placement_ == PmePlacement::kWholeOnEveryRank)) {
      mesh_.emplace(*setup, domain_.lattice());
    }

    atoms_ = {domain_.atoms().particles(), domain_.atoms().home_slots(), setup->whole()};
    if (atom_service_) {
      atom_service_->plan(stream, atoms_.count);
      atoms_ = atom_service_->served_atoms(*setup);
    } else if (patches_) {
      const std::vector<MeshPatch> patches = domain_.layout().mesh_patches(*setup, margin);
      patches_->plan(stream, patches, slab_ ? slab_->planes() : Shares::all_to(world_.size() - 1, setup->points.x));
      if (!serves_) atoms_.patch = patches[world_.rank()];
    }
  }

  void spread_own(Stream& stream, Faults faults) {
    if (!atom_service_) spread(stream, faults);
  }

  void send_atoms(Stream& stream, Faults faults) {
    if (!atom_service_) return;
    timer_.time(Phase::kPmeWait, stream, [&] { atom_service_->send_atoms(stream, domain_.atoms().particles()); });
    spread(stream, faults);
  }

  void join_charges(Stream& stream, const ScalarSums& sums, Faults faults) {
    if (!setup_ || atom_service_ || world_.size() == 1) return;
    timer_.time(Phase::kPmeWait, stream, [&] {
      patches_ ? patches_->send_charges(stream, held_charges()) : transport_.sum(mesh_->charge_grid(), stream.handle());
    });
    if (slab_) slab_->convolve(stream, sums, faults, timer_);
  }

  // The one stage without transfers.
  void solve(Stream& stream, const ForceSums<P>& forces, const ScalarSums& sums) {
    if (slab_) timer_.time(Phase::kPmeFft, stream, [&] { slab_->find_potential(stream); });
    if (!mesh_) return;
    timer_.time(Phase::kPmeFft, stream, [&] {
      mesh_->solve(stream, serves_ || world_.is_root() ? sums : ScalarSums{}, forces.wide_scale.faults);
    });
    gather(stream, mesh_->potential(), atom_service_ ? atom_service_->served_forces(forces.wide_scale) : forces);
  }

  void return_results(Stream& stream, const ForceSums<P>& forces) {
    if (atom_service_) timer_.time(Phase::kPmeWait, stream, [&] { atom_service_->return_forces(stream, forces); });
    if (!patches_) return;
    timer_.time(Phase::kPmeWait, stream, [&] { patches_->return_potential(stream, held_potential()); });
    gather(stream, patches_->own_potential(), forces);
  }

 private:
  // The planes that this rank solves for, if any.
  typename P::Int* held_charges() { return mesh_ ? mesh_->charge_grid().data() : slab_ ? slab_->charges() : nullptr; }
  [[nodiscard]] const typename P::Real* held_potential() const {
    return mesh_ ? mesh_->potential() : slab_ ? slab_->potential() : nullptr;
  }

  void spread(Stream& stream, Faults faults) {
    if (atoms_.count == 0) return;
    auto* charges = patches_ ? patches_->own_charges() : held_charges();
    timer_.time(Phase::kPmeSpread, stream,
                [&] { Platform::Interpolation::spread(stream, *setup_, atoms_, charges, faults); });
  }

  void gather(Stream& stream, const typename P::Real* potential, const ForceSums<P>& forces) {
    if (atoms_.count == 0) return;
    timer_.time(Phase::kPmeGather, stream, [&] {
      Platform::Interpolation::gather(stream, *setup_, atoms_, potential, domain_.lattice(), forces);
    });
  }

  const World& world_;
  Transport& transport_;
  Domain<B>& domain_;
  PhaseTimer<B>& timer_;
  PmePlacement placement_;
  bool serves_;
  std::optional<AtomService<B>> atom_service_;
  std::optional<PatchExchange<B>> patches_;
  std::optional<MeshSetup> setup_;
  std::optional<typename Platform::Mesh> mesh_;
  std::optional<MeshSlab<Platform>> slab_;
  MeshAtoms<P> atoms_;  // those that this rank spreads and gathers
};

}  // namespace tessera
