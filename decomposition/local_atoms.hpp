#pragma once

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "core/atomics.hpp"
#include "core/graph_watch.hpp"
#include "decomposition/atom_record.hpp"
#include "decomposition/slot_index.hpp"

namespace tessera {

// From the top: cell, level within the cell, atom number, and a bit for atoms without Lennard-Jones. The order thus
// depends on the configuration alone, not on how the atoms arrived.
struct SortKeys {
  static constexpr int kLevelBits = 4;

  CellGrid grid;
  int atom_bits;

  template <class P>
  [[nodiscard]] HOST_DEVICE std::uint64_t of(const AtomRecord<P>& record, bool inert) const {
    const Vec3i offset = grid.offset<P>(record.position);
    const auto along = [&](int axis) { return grid.in_zone(record.zone, axis, grid.cell(axis, offset[axis])); };
    const int column = grid.column(record.zone, along(0), along(1));
    const std::uint64_t level = grid.cell(2, offset.z, 1 << kLevelBits);
    const std::uint64_t first_of_column = static_cast<std::uint64_t>(column) * grid.cells.z << cell_shift();
    return first_of_column + (((level << atom_bits) | record.atom) << 1U) + (inert ? 1 : 0);
  }

  [[nodiscard]] HOST_DEVICE int cell_of(std::uint64_t key) const { return static_cast<int>(key >> cell_shift()); }
  [[nodiscard]] HOST_DEVICE int column_of(std::uint64_t key) const { return cell_of(key) / grid.cells.z; }
  [[nodiscard]] HOST_DEVICE int columns() const { return grid.zones * grid.columns(); }
  [[nodiscard]] int cells() const { return columns() * grid.cells.z; }

 private:
  [[nodiscard]] HOST_DEVICE int cell_shift() const { return kLevelBits + atom_bits + 1; }
};

// The place of atom i among the `count` of a cluster. Those with Lennard-Jones go first, so that the pair kernel can
// leave it out for the rest.
HOST_DEVICE inline int place_in_cluster(const std::uint64_t* keys, int count, int i) {
  int place = 0;
  for (int other = 0; other < count; ++other) {
    const bool ahead = (keys[other] & 1U) == (keys[i] & 1U) ? other < i : (keys[i] & 1U) != 0;
    place += ahead ? 1 : 0;
  }
  return place;
}

// Where each column starts, in the sorted order and among the slots.
struct ColumnStarts {
  const int* cell_starts;
  int cells_in_column;
  const int* padded;
  int home_columns;
  int home_slots;

  [[nodiscard]] HOST_DEVICE int sorted(int column, int z = 0) const {
    return cell_starts[column * cells_in_column + z];
  }
  [[nodiscard]] HOST_DEVICE int size(int column) const { return sorted(column + 1) - sorted(column); }
  [[nodiscard]] HOST_DEVICE int slot(int column) const {
    return column < home_columns ? padded[column] : home_slots + padded[column] - padded[home_columns];
  }
};

// A rank's atoms, in the order that model/clusters.hpp describes.
template <class B>
class LocalAtoms {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;
  using Velocity = PaddedVec3<typename P::Real>;

  LocalAtoms(const Lattice<P>* lattice, int atoms_in_system)
      : lattice_(lattice), keying_{{}, static_cast<int>(std::bit_width(static_cast<unsigned>(atoms_in_system)))} {}

  void arrange(Stream& stream, const CellGrid& grid, const AtomRecords<P>& records, const PrototypeLookup& prototypes) {
    keying_.grid = grid;
    sort(stream, records, prototypes);
    measure_columns(stream, records);
    clear_slots(stream, prototypes);
    fill_slots(stream, records, prototypes);
    locate_cells(stream);
  }

  [[nodiscard]] int home_slots() const { return home_slots_; }
  [[nodiscard]] int slots() const { return static_cast<int>(atoms_.size()); }
  [[nodiscard]] ClusterRange home_clusters() const { return {0, home_slots_ / kClusterSize}; }
  [[nodiscard]] ClusterRange halo_clusters() const {
    return {home_slots_ / kClusterSize, (slots() - home_slots_) / kClusterSize};
  }
  [[nodiscard]] Particle<P>* particles() { return particles_.data(); }
  [[nodiscard]] Velocity* velocities() { return velocities_.data(); }
  [[nodiscard]] const int* slots_of_records() const { return slots_of_records_.data(); }
  [[nodiscard]] SlotIndex index() { return {buckets_.data(), std::countr_zero(buckets_.size())}; }

  [[nodiscard]] Clusters<P> clusters() const {
    return {particles_.data(),  atoms_.data(),          prototypes_.data(), lj_types_.data(), zones_.data(),
            cell_slots_.data(), slots() / kClusterSize, keying_.grid,       lattice_};
  }

  // The stages of arrange. nvcc allows a kernel's lambda only in a public function.

  // A cell holds a few atoms, so each finds its place there by counting. A radix sort would take three times the
  // launches.
  void sort(Stream& stream, const AtomRecords<P> records, const PrototypeLookup prototypes) {
    const SortKeys keying = keying_;
    for (Buffer<std::uint64_t>* buffer : {&keys_, &sorted_keys_}) buffer->resize(records.size());
    for (Buffer<int>* buffer : {&arrivals_, &by_cell_, &order_}) buffer->resize(records.size());
    cell_starts_.resize(keying.cells() + 1);
    std::uint64_t* keys = keys_.data();
    std::uint64_t* sorted_keys = sorted_keys_.data();
    int* arrivals = arrivals_.data();
    int* by_cell = by_cell_.data();
    int* order = order_.data();
    int* starts = cell_starts_.data();
    stream.zero(starts, cell_starts_.size());
    stream.for_each(records.size(), [=] HOST_DEVICE(int i) {
      const AtomRecord<P> record = records[i];
      keys[i] = keying.of(record, prototypes.of(record.atom).lj_type == prototypes.inert_type);
      arrivals[i] = claim_place(starts[keying.cell_of(keys[i])]);
    });
    stream.exclusive_scan(starts, keying.cells() + 1);
    stream.for_each(records.size(),
                    [=] HOST_DEVICE(int i) { by_cell[starts[keying.cell_of(keys[i])] + arrivals[i]] = i; });
    stream.for_each(records.size(), [=] HOST_DEVICE(int i) {
      const std::uint64_t key = keys[i];
      const int cell = keying.cell_of(key);
      int place = starts[cell];
      for (int next = place; next < starts[cell + 1]; ++next) {
        const int other = by_cell[next];
        place += keys[other] < key || (keys[other] == key && other < i) ? 1 : 0;
      }
      sorted_keys[place] = key;
      order[place] = i;
    });
  }

  void measure_columns(Stream& stream, const AtomRecords<P> records) {
    const SortKeys keying = keying_;
    const int columns = keying.columns();
    padded_starts_.resize(columns + 1);
    int* padded = padded_starts_.data();
    const ColumnStarts starts = column_starts();
    stream.for_each(columns, [=] HOST_DEVICE(int column) {
      padded[column] = divide_up(starts.size(column), kClusterSize) * kClusterSize;
    });
    stream.exclusive_scan(padded, columns + 1);

    // The home slots are an upper bound, so that on one rank their number never changes and needs no reading back.
    const int home_columns = keying.grid.columns();
    const int most_fillers = (kClusterSize - 1) * std::min(home_columns, records.home_count);
    int home_clusters = (records.home_count + most_fillers) / kClusterSize;
    int halo_clusters = 0;
    if (records.halo_count > 0) {
      const std::vector<int> halo_starts = stream.download(padded + home_columns, columns + 1 - home_columns);
      halo_clusters = (halo_starts.back() - halo_starts.front()) / kClusterSize;
    }
    if (keying.grid.zones > 1) {
      home_clusters = home_room_.hold(home_clusters * kClusterSize) / kClusterSize;
      halo_clusters = halo_room_.hold(halo_clusters * kClusterSize) / kClusterSize;
    }
    set_captured(home_slots_, home_clusters * kClusterSize);
    const int slots = (home_clusters + halo_clusters) * kClusterSize;
    if (slots >= 1 << SlotImage::kSlotBits)
      throw std::length_error("over 67 million atoms on one rank; use more ranks");
    atoms_.resize(slots);
  }

  void clear_slots(Stream& stream, const PrototypeLookup prototypes) {
    particles_.resize(slots());
    prototypes_.resize(slots());
    lj_types_.resize(slots());
    zones_.resize(slots() / kClusterSize);
    velocities_.resize(home_slots_);
    buckets_.resize(std::bit_ceil(2 * atoms_.size() + 2));
    stream.zero(buckets_.data(), buckets_.size());
    Particle<P>* particles = particles_.data();
    int* atoms = atoms_.data();
    int* lj_types = lj_types_.data();
    stream.for_each(slots(), [=] HOST_DEVICE(int slot) {
      particles[slot] = {};
      atoms[slot] = kFiller;
      lj_types[slot] = std::max(prototypes.inert_type, 0);
    });
  }

  void fill_slots(Stream& stream, const AtomRecords<P> records, const PrototypeLookup lookup) {
    slots_of_records_.resize(records.size());
    const SortKeys keying = keying_;
    const ColumnStarts starts = column_starts();
    const SlotIndex slot_index = index();
    const std::uint64_t* keys = sorted_keys_.data();
    const int* order = order_.data();
    Particle<P>* particles = particles_.data();
    Velocity* velocities = velocities_.data();
    int* atoms = atoms_.data();
    int* prototypes = prototypes_.data();
    int* lj_types = lj_types_.data();
    int* slots_of_records = slots_of_records_.data();
    std::uint8_t* zones = zones_.data();
    stream.for_each(records.size(), [=] HOST_DEVICE(int i) {
      const int column = keying.column_of(keys[i]);
      const int cluster_offset = (i - starts.sorted(column)) / kClusterSize * kClusterSize;
      const int first = starts.sorted(column) + cluster_offset;
      const int size = std::min(+kClusterSize, starts.sorted(column + 1) - first);
      const int slot = starts.slot(column) + cluster_offset + place_in_cluster(keys + first, size, i - first);

      const AtomRecord<P> record = records[order[i]];
      const int prototype = lookup.index_of(record.atom);
      particles[slot] = {record.position, static_cast<typename P::Real>(lookup.table[prototype].charge)};
      atoms[slot] = record.atom;
      prototypes[slot] = prototype;
      lj_types[slot] = lookup.table[prototype].lj_type;
      if (record.zone == 0) velocities[slot] = {record.velocity};
      if (i == first) zones[slot / kClusterSize] = static_cast<std::uint8_t>(record.zone);
      slots_of_records[order[i]] = slot;
      slot_index.insert(record.atom, slot);
    });
  }

  void locate_cells(Stream& stream) {
    const SortKeys keying = keying_;
    const ColumnStarts starts = column_starts();
    const int bounds = keying.grid.cells.z + 1;
    cell_slots_.resize(keying.columns() * bounds);
    int* cell_slots = cell_slots_.data();
    stream.for_each(keying.columns() * bounds, [=] HOST_DEVICE(int i) {
      const int column = i / bounds;
      cell_slots[i] = starts.slot(column) + starts.sorted(column, i % bounds) - starts.sorted(column);
    });
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  [[nodiscard]] ColumnStarts column_starts() const {
    return {cell_starts_.data(), keying_.grid.cells.z, padded_starts_.data(), keying_.grid.columns(), home_slots_};
  }

  const Lattice<P>* lattice_;
  SortKeys keying_;
  int home_slots_ = 0;
  Capacity home_room_, halo_room_;
  Buffer<Particle<P>> particles_;
  Buffer<Velocity> velocities_;
  Buffer<int> atoms_, prototypes_, lj_types_, cell_slots_, slots_of_records_, buckets_;
  Buffer<std::uint8_t> zones_;
  Buffer<std::uint64_t> keys_, sorted_keys_;
  Buffer<int> arrivals_, by_cell_, order_, cell_starts_, padded_starts_;
};

}  // namespace tessera
