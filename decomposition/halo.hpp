#pragma once

#include <algorithm>
#include <vector>

#include "core/compaction.hpp"
#include "core/fixed_point.hpp"
#include "decomposition/domain_layout.hpp"
#include "decomposition/halo_parcels.hpp"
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

  static constexpr std::uint32_t kSpare = ~0U;  // no atom has this slot

  Halo(const World& world, Transport& transport)
      : world_(world), transport_(transport), positions_(transport), forces_(transport) {}

  [[nodiscard]] bool exists() const { return !directions_.empty(); }

  // Chooses the atoms to send until the next search, and returns the home atoms together with those received.
  AtomRecords<P> select(Stream& stream, const DomainLayout& layout, AtomRecords<P> home) {
    if (layout.grid.size() == 1) return home;
    directions_ = layout.halo_directions(world_.rank());
    if (const Vec3i depth = layout.halo_depth(); std::exchange(depth_, depth) != depth) {
      export_parcels_.forget();
      import_parcels_.forget();
    }
    stream.upload(directions_, direction_buffer_);
    choose_exports(stream, home);
    home_count_ = home.home_count;

    export_starts_.resize(product(depth_ + Vec3i{1, 1, 1}));  // for a PME rank, which has no directions
    std::vector<Parcel> exports;
    for (std::size_t d = 0; d < directions_.size(); ++d)
      exports.push_back({directions_[d].send_to, size_of(d, export_starts_)});
    // The starts, and then whether the room has changed.
    std::vector<int> news = export_starts_;
    news.push_back(export_parcels_.hold(stream, exports) ? 1 : 0);
    const std::vector<std::vector<int>> all_news = world_.all_gather_alike(news);
    std::vector<Parcel> imports;
    for (std::size_t d = 0; d < directions_.size(); ++d) {
      const int sender = directions_[d].receive_from;
      imports.push_back({sender, size_of(d, all_news[sender])});
    }
    import_parcels_.hold(stream, imports);
    if (std::ranges::any_of(all_news, [](const std::vector<int>& of_rank) { return of_rank.back() != 0; })) {
      positions_.plan(stream, export_parcels_.room(), import_parcels_.room());
      forces_.plan(stream, import_parcels_.room(), export_parcels_.room());
    }
    std::size_t import_count = 0;
    for (const Parcel& parcel : imports) import_count += parcel.size;
    imported_.resize(import_count);
    transport_.exchange(Exchange::of(exports, exported_.data(), imports, imported_.data()), stream.handle());
    return {home.home, home.home_count, imported_.data(), static_cast<int>(import_count)};
  }

  // Once the atoms that `select` returned have their slots.
  void bind(Stream& stream, const LocalAtoms<B>& atoms) {
    if (!exists()) return;
    export_slots_.resize(positions_.outgoing_size());
    import_slots_.resize(positions_.incoming_size());
    const int* slots = atoms.slots_of_records();
    const int* imported = slots + home_count_;
    const SlotImage* exports = exports_.data();
    const PaddedList out = export_parcels_.list();
    const PaddedList in = import_parcels_.list();
    SlotImage* export_slots = export_slots_.data();
    SlotImage* import_slots = import_slots_.data();
    stream.for_each(positions_.outgoing_size(), [=] HOST_DEVICE(int i) {
      const int atom = out.atom_at(i);
      export_slots[i] = atom == PaddedList::kSpare ? SlotImage{kSpare}
                                                   : SlotImage::of(slots[exports[atom].slot()], exports[atom].boxes());
    });
    stream.for_each(positions_.incoming_size(), [=] HOST_DEVICE(int i) {
      const int atom = in.atom_at(i);
      import_slots[i] = atom == PaddedList::kSpare ? SlotImage{kSpare} : SlotImage::of(imported[atom], {});
    });
  }

  // A step has these four, in this order.

  void send_positions(Stream& stream, const Particle<P>* particles) {
    const SlotImage* slots = export_slots_.data();
    const Outbox<Position<P>> outgoing = positions_.outgoing();
    positions_.send(stream, positions_.outgoing_size(), [=] HOST_DEVICE(int i) {
      const SlotImage image = slots[i];
      if (image.bits != kSpare) outgoing[i] = particles[image.slot()].position + whole_boxes<P>(image.boxes());
    });
  }

  void receive_positions(Stream& stream, Particle<P>* particles) {
    const SlotImage* slots = import_slots_.data();
    const Position<P>* incoming = positions_.incoming();
    positions_.receive(stream, positions_.incoming_size(), [=] HOST_DEVICE(int i) {
      if (slots[i].bits != kSpare) particles[slots[i].slot()].position = incoming[i];
    });
  }

  void send_forces(Stream& stream, const ForceSums<P> forces) {
    const SlotImage* slots = import_slots_.data();
    const Outbox<Force> outgoing = forces_.outgoing();
    forces_.send(stream, forces_.outgoing_size(), [=] HOST_DEVICE(int i) {
      if (slots[i].bits != kSpare) outgoing[i] = forces.take(slots[i].slot());
    });
  }

  void receive_forces(Stream& stream, const ForceSums<P> forces) {
    const SlotImage* slots = export_slots_.data();
    const Force* incoming = forces_.incoming();
    forces_.receive(stream, forces_.incoming_size(), [=] HOST_DEVICE(int i) {
      if (slots[i].bits != kSpare) forces.add(slots[i].slot(), incoming[i]);
    });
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

  static std::size_t size_of(std::size_t direction, const std::vector<int>& starts) {
    return starts[direction + 1] - starts[direction];
  }

  [[nodiscard]] int export_count() const { return export_starts_.back(); }

  const World& world_;
  Transport& transport_;

  Vec3i depth_;
  std::vector<HaloDirection> directions_;
  Buffer<HaloDirection> direction_buffer_;
  Compaction<B> compaction_;
  int home_count_ = 0;
  std::vector<int> export_starts_{0};  // by direction
  Buffer<SlotImage> exports_;          // these number records, not slots
  Buffer<AtomRecord<P>> exported_, imported_;
  HaloParcels<B> export_parcels_, import_parcels_;
  Buffer<SlotImage> export_slots_, import_slots_;  // by place in the parcels
  Route<B, Position<P>> positions_;
  Route<B, Force> forces_;
};

}  // namespace tessera
