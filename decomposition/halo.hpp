#pragma once

#include <vector>

#include "core/compaction.hpp"
#include "core/fixed_point.hpp"
#include "decomposition/domain_layout.hpp"
#include "decomposition/local_atoms.hpp"
#include "decomposition/route.hpp"

namespace tessera {

// Sends the positions of home atoms straight to every rank that needs them, and brings the forces on them back.
template <class B>
class Halo {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  using Force = Vec3<typename P::Real>;

  Halo(const World& world, Transport& transport)
      : world_(world), transport_(transport), positions_(transport), forces_(transport) {}

  [[nodiscard]] bool exists() const { return !directions_.empty(); }

  // Chooses the atoms to send until the next search, and returns the home atoms together with those received.
  AtomRecords<P> select(Stream& stream, const DomainLayout& layout, AtomRecords<P> home) {
    if (layout.grid.size() == 1) return home;
    directions_ = layout.halo_directions(world_.rank());
    stream.upload(directions_, direction_buffer_);
    choose_exports(stream, home);
    home_count_ = home.home_count;

    const std::vector<std::vector<int>> all_starts = world_.all_gather(export_starts_);
    std::vector<Parcel> exports;
    std::vector<Parcel> imports;
    for (std::size_t d = 0; d < directions_.size(); ++d) {
      const auto size = [d](const std::vector<int>& starts) {
        return static_cast<std::size_t>(starts[d + 1] - starts[d]);
      };
      exports.push_back({directions_[d].send_to, size(export_starts_)});
      imports.push_back({directions_[d].receive_from, size(all_starts[directions_[d].receive_from])});
    }
    positions_.plan(stream, exports, imports);
    forces_.plan(stream, imports, exports);
    imported_.resize(import_count());
    transport_.exchange(Exchange::of(exports, exported_.data(), imports, imported_.data()), stream.handle());
    return {home.home, home.home_count, imported_.data(), import_count()};
  }

  void share_positions(Stream& stream, LocalAtoms<B>& atoms) {
    Particle<P>* particles = atoms.particles();
    const int* slots = atoms.slots_of_records();
    const int* import_slots = slots + home_count_;
    const SlotImage* exports = exports_.data();
    const Outbox<Position<P>> outgoing = positions_.outgoing();
    const Position<P>* incoming = positions_.incoming();
    stream.for_each(export_count(), [=] HOST_DEVICE(int i) {
      outgoing[i] = particles[slots[exports[i].slot()]].position + whole_boxes<P>(exports[i].boxes());
    });
    positions_.deliver(stream);
    stream.for_each(import_count(), [=] HOST_DEVICE(int i) { particles[import_slots[i]].position = incoming[i]; });
  }

  void return_forces(Stream& stream, const LocalAtoms<B>& atoms, const ForceSums<P> forces) {
    const int* slots = atoms.slots_of_records();
    const int* import_slots = slots + home_count_;
    const SlotImage* exports = exports_.data();
    const Outbox<Force> outgoing = forces_.outgoing();
    const Force* incoming = forces_.incoming();
    stream.for_each(import_count(), [=] HOST_DEVICE(int i) { outgoing[i] = forces.take(import_slots[i]); });
    forces_.deliver(stream);
    stream.for_each(export_count(), [=] HOST_DEVICE(int i) { forces.add(slots[exports[i].slot()], incoming[i]); });
  }

  // A stage of select. nvcc allows a kernel's lambda only in a public function.
  void choose_exports(Stream& stream, const AtomRecords<P> home) {
    const HaloDirection* directions = direction_buffer_.data();
    compaction_.plan(stream, static_cast<int>(directions_.size()), home.home_count,
                     [=] HOST_DEVICE(int direction, int i) { return directions[direction].takes(home[i]) ? 1 : 0; });

    export_starts_ = compaction_.segment_starts(stream);
    exports_.resize(export_count());
    exported_.resize(export_count());
    SlotImage* exports = exports_.data();
    AtomRecord<P>* exported = exported_.data();
    compaction_.fill(stream, [=] HOST_DEVICE(int direction, int i, int out) {
      const HaloDirection to = directions[direction];
      exports[out] = SlotImage::of(i, to.boxes);
      exported[out] = to.as_received(home[i]);
    });
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  [[nodiscard]] int export_count() const { return export_starts_.back(); }
  [[nodiscard]] int import_count() const { return positions_.incoming_size(); }

  const World& world_;
  Transport& transport_;

  std::vector<HaloDirection> directions_;
  Buffer<HaloDirection> direction_buffer_;
  Compaction<B> compaction_;
  int home_count_ = 0;
  std::vector<int> export_starts_{0};  // by direction
  Buffer<SlotImage> exports_;          // these number records, not slots
  Buffer<AtomRecord<P>> exported_, imported_;
  Route<B, Position<P>> positions_;
  Route<B, Force> forces_;
};

}  // namespace tessera
