#pragma once

#include "decomposition/balancer.hpp"
#include "decomposition/halo.hpp"
#include "decomposition/migration.hpp"
#include "decomposition/phase_timer.hpp"

namespace tessera {

// One rank's share of the system: its home atoms, its halo, and the box that they are in.
template <class B>
class Domain {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  Domain(const World& world, Transport& transport, const Box& box, const System& system)
      : rank_(world.rank()),
        lattice_(std::vector{Lattice<P>(box)}),
        tables_(system),
        prototypes_(tables_),
        balancer_(world, transport),
        migration_(world, transport),
        halo_(world, transport),
        atoms_(lattice_.data(), system.atom_count()) {}

  // Before the first repartition, which must have the same grid.
  void populate(Stream& stream, const DomainLayout& layout, const StartingAtoms<P>& start) {
    migration_.populate(stream, initial_records<P>(start, tables_, adopt(layout), rank_));
  }

  // Migrates atoms, chooses the halo and sorts both into clusters.
  void repartition(Stream& stream, const DomainLayout& layout, Faults faults, PhaseTimer<B>& timer) {
    adopt(layout);
    AtomRecords<P> local;
    timer.time_occasional(Phase::kMigration, stream, [&] {
      if (std::exchange(arranged_, true)) migration_.migrate(stream, layout_, atoms_, prototypes(), faults);
      local = halo_.select(stream, layout_, records());
    });
    timer.time_occasional(Phase::kSearch, stream,
                          [&] { atoms_.arrange(stream, layout_.cell_grid(rank_), local, prototypes()); });
  }

  // The home atoms, as of the last repartition.
  [[nodiscard]] AtomRecords<P> records() const { return migration_.records(); }
  [[nodiscard]] Lattice<P>* lattice() { return lattice_.data(); }
  [[nodiscard]] PrototypeLookup prototypes() const { return prototypes_.lookup(); }
  [[nodiscard]] LocalAtoms<B>& atoms() { return atoms_; }
  [[nodiscard]] Migration<B>& migration() { return migration_; }
  [[nodiscard]] Halo<B>& halo() { return halo_; }
  [[nodiscard]] Balancer<B>& balancer() { return balancer_; }
  [[nodiscard]] const DomainLayout& layout() const { return layout_; }

 private:
  const DomainLayout& adopt(const DomainLayout& layout) {
    layout_ = layout;
    layout_.slices = balancer_.slices_for(layout.grid);
    return layout_;
  }

  int rank_;
  typename B::template Buffer<Lattice<P>> lattice_;
  PrototypeTables tables_;
  PrototypeBuffers<B> prototypes_;
  Balancer<B> balancer_;
  DomainLayout layout_;
  Migration<B> migration_;
  Halo<B> halo_;
  LocalAtoms<B> atoms_;
  bool arranged_ = false;
};

}  // namespace tessera
