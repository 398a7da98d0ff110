#pragma once

#include "decomposition/balancer.hpp"
#include "decomposition/dealt_atoms.hpp"
#include "decomposition/halo.hpp"
#include "decomposition/home_places.hpp"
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
      : world_(world),
        original_lattice_(box),
        lattice_(std::vector{Lattice<P>(box)}),
        tables_(system),
        prototypes_(tables_),
        balancer_(world, transport),
        migration_(world, transport),
        halo_(world, transport),
        atoms_(lattice_.data(), system.atom_count()) {}

  // Before the first repartition, which must have the same grid. The root alone calls `make_start`, and deals out the
  // StartingAtoms that it returns.
  template <class MakeStart>
  void populate(Stream& stream, const DomainLayout& layout, MakeStart make_start) {
    adopt(layout);
    DealtAtoms<P> dealt;
    world_.together([&] {
      if (world_.is_root()) dealt = deal_atoms<P>(make_start(), tables_.lookup(), layout_, world_.size());
    });
    migration_.populate(stream, world_.scatter(std::move(dealt.records), dealt.counts));
  }

  // Migrates atoms, chooses the halo and sorts both into clusters.
  void repartition(Stream& stream, const DomainLayout& layout, Faults faults, PhaseTimer<B>& timer) {
    adopt(layout);
    AtomRecords<P> local;
    timer.time_occasional(Phase::kMigration, stream, [&] {
      if (std::exchange(arranged_, true)) migration_.migrate(stream, layout_, atoms_, prototypes(), faults);
      local = halo_.select(stream, layout_, records());
    });
    timer.time_occasional(Phase::kSearch, stream, [&] {
      atoms_.arrange(stream, layout_.cell_grid(world_.rank()), local, prototypes());
      halo_.bind(stream, atoms_);
    });
    if (tracks_places_) sort_images(stream);
  }

  // Makes the box this stretch of the first one. The atoms move with it.
  void stretch_box(Stream& stream, const Stretch& stretch) {
    const Lattice<P> stretched(original_lattice_, stretch);
    Lattice<P>* lattice = lattice_.data();
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { *lattice = stretched; });
  }

  // Puts the home atoms anywhere in `box`, with new velocities unless those are null. Both are in the backend's memory
  // and in the order of the records. A repartition must follow.
  void move_atoms(Stream& stream, const Box& box, const Vec3d* positions, const Vec3d* velocities) {
    const std::array reciprocals{box.reciprocal(0), box.reciprocal(1), box.reciprocal(2)};
    AtomRecord<P>* records = migration_.records_to_change();
    const int* slots = atoms_.slots_of_records();
    Particle<P>* particles = atoms_.particles();
    auto* own_velocities = atoms_.velocities();
    stream.for_each(migration_.records().size(), [=] HOST_DEVICE(int i) {
      const Vec3d x = positions[i];
      const auto place =
          Unwrapped<P>::at_fractional({dot(reciprocals[0], x), dot(reciprocals[1], x), dot(reciprocals[2], x)});
      particles[slots[i]].position = place.position;
      records[i].images = place.images;
      if (velocities != nullptr) own_velocities[slots[i]] = {velocities[i].template as<typename P::Real>()};
    });
  }

  // Call the first before any repartition, for the second to be valid.
  void track_places() { tracks_places_ = true; }
  [[nodiscard]] HomePlaces<P> home_places() { return {atoms_.particles(), images_.data()}; }

  // The home atoms, as of the last repartition.
  [[nodiscard]] AtomRecords<P> records() const { return migration_.records(); }
  [[nodiscard]] Lattice<P>* lattice() { return lattice_.data(); }
  [[nodiscard]] PrototypeLookup prototypes() const { return prototypes_.lookup(); }
  [[nodiscard]] LocalAtoms<B>& atoms() { return atoms_; }
  [[nodiscard]] Migration<B>& migration() { return migration_; }
  [[nodiscard]] Halo<B>& halo() { return halo_; }
  [[nodiscard]] Balancer<B>& balancer() { return balancer_; }
  [[nodiscard]] const DomainLayout& layout() const { return layout_; }

  // A stage of repartition. nvcc allows a kernel's lambda only in a public function.
  void sort_images(Stream& stream) {
    images_.resize(atoms_.home_slots());
    Vec3i* images = images_.data();
    const AtomRecords<P> home = records();
    const int* slots = atoms_.slots_of_records();
    stream.for_each(home.size(), [=] HOST_DEVICE(int i) { images[slots[i]] = home[i].images; });
  }

 private:
  void adopt(const DomainLayout& layout) {
    layout_ = layout;
    layout_.slices = balancer_.slices_for(layout.grid);
  }

  const World& world_;
  Lattice<DoublePrecision> original_lattice_;
  typename B::template Buffer<Lattice<P>> lattice_;
  PrototypeTables tables_;
  PrototypeBuffers<B> prototypes_;
  Balancer<B> balancer_;
  DomainLayout layout_;
  Migration<B> migration_;
  Halo<B> halo_;
  LocalAtoms<B> atoms_;
  bool arranged_ = false;
  bool tracks_places_ = false;
  typename B::template Buffer<Vec3i> images_;  // by slot
};

}  // namespace tessera
