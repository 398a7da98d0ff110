#pragma once

#include <bit>
#include <vector>

#include "comm/transport.hpp"
#include "core/faults.hpp"
#include "decomposition/domain_layout.hpp"
#include "decomposition/local_atoms.hpp"

namespace tessera {

// Hands each bundle to the rank whose domain it has moved into, however far that is.
template <class B>
class Migration {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  Migration(const World& world, Transport& transport) : world_(world), transport_(transport) {}

  void populate(Stream& stream, const std::vector<AtomRecord<P>>& initial) {
    const GraphWatch with_room_to_grow([](std::span<const std::byte> /*memory*/) {}, world_.size() > 1);
    stream.upload(initial, records_);
  }

  // As of the last migration. On one particle rank they are in input order.
  [[nodiscard]] AtomRecords<P> records() const { return {records_.data(), static_cast<int>(records_.size())}; }

  [[nodiscard]] AtomRecord<P>* records_to_change() { return records_.data(); }

  void migrate(Stream& stream, const DomainLayout& layout, LocalAtoms<B>& atoms, const PrototypeLookup& prototypes,
               Faults faults) {
    collect(stream, layout, atoms, prototypes, faults);
    if (layout.grid.size() == 1) return;
    route_ = world_.all_gather_alike(sort_by_owner(stream));
    carry(stream, records_, outgoing_);
  }

  // Sends one value for each record the way that the records went in the last migration.
  template <class Buffer>
  void carry(Stream& stream, Buffer& values, Buffer& outgoing) {
    if (route_.empty()) return;
    outgoing.resize(values.size());
    const auto* from = values.data();
    auto* to = outgoing.data();
    const int* order = order_.data();
    stream.for_each(static_cast<int>(values.size()), [=] HOST_DEVICE(int i) { to[i] = from[order[i]]; });

    const int rank = world_.rank();
    const auto count = [&](int sender, int receiver) {
      return route_[sender][receiver + 1] - route_[sender][receiver];
    };
    int total = 0;
    for (int peer = 0; peer < world_.size(); ++peer) total += count(peer, rank);
    values.resize(total);

    Exchange messages;
    for (int peer = 0, received = 0; peer < world_.size(); received += count(peer++, rank)) {
      messages.send(peer, to + route_[rank][peer], count(rank, peer));
      messages.receive(peer, values.data() + received, count(peer, rank));
    }
    transport_.exchange(messages, stream.handle());
  }

  // The stages of migrate. nvcc allows a kernel's lambda only in a public function.

  void collect(Stream& stream, const DomainLayout& layout, LocalAtoms<B>& atoms, const PrototypeLookup prototypes,
               const Faults faults) {
    owners_.resize(records_.size());
    const DomainGrid grid = layout.grid;
    stream.upload(layout.slices.starts, slice_starts_);
    const int* slice_starts = slice_starts_.data();
    const auto overhang2 = static_cast<typename P::Real>(square(layout.overhang));
    const Clusters<P> clusters = atoms.clusters();
    const SlotIndex index = atoms.index();
    const int* slots = atoms.slots_of_records();
    const auto* velocities = atoms.velocities();
    AtomRecord<P>* records = records_.data();
    std::uint64_t* owners = owners_.data();
    stream.for_each(static_cast<int>(records_.size()), [=] HOST_DEVICE(int i) {
      const int slot = slots[i];
      const int atom = clusters.atoms[slot];
      const Position<P> position = clusters.particles[slot].position;
      const int anchor_slot = index.find_home(clusters, atom + prototypes.table[clusters.prototypes[slot]].to_anchor);

      const Position<P> anchor =
          anchor_slot == SlotIndex::kAbsent ? position : clusters.particles[anchor_slot].position;
      const bool stretched = grid.size() > 1 && norm2(clusters.lattice->nearest_vector(anchor, position)) > overhang2;
      if (anchor_slot == SlotIndex::kAbsent || stretched) faults.raise(Fault::kBundleStretched);
      const Unwrapped<P> place{position, records[i].images};
      records[i] = AtomRecord<P>::at(place.by_image(grid.home_image<P>(position, anchor)), atom, velocities[slot]);
      owners[i] = grid.owner<P>(slice_starts, anchor);
    });
  }

  // Returns where the atoms for each rank start, and where the last rank's end.
  std::vector<int> sort_by_owner(Stream& stream) {
    const int count = static_cast<int>(records_.size());
    const int ranks = world_.size();
    sorted_owners_.resize(count);
    order_.resize(count);
    starts_.resize(ranks + 1);
    const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(ranks)));
    stream.sort(owners_.data(), count, bits, sorted_owners_.data(), order_.data());

    const std::uint64_t* owners = sorted_owners_.data();
    int* starts = starts_.data();
    stream.for_each(
        ranks + 1, [=] HOST_DEVICE(int rank) { starts[rank] = lower_bound_index<std::uint64_t>(owners, count, rank); });
    return stream.download(starts, ranks + 1);
  }

 private:
  const World& world_;
  Transport& transport_;
  std::vector<std::vector<int>> route_;  // for each rank, what sort_by_owner returned
  typename B::template Buffer<AtomRecord<P>> records_, outgoing_;
  typename B::template Buffer<std::uint64_t> owners_, sorted_owners_;
  typename B::template Buffer<int> order_, starts_, slice_starts_;
};

}  // namespace tessera
