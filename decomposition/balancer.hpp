#pragma once

#include "comm/transport.hpp"
#include "core/atomics.hpp"
#include "decomposition/atom_record.hpp"
#include "decomposition/slices.hpp"
#include "model/prototypes.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// Moves the planes between domains by counted pairs, never by the clock.
template <class B>
class Balancer {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  Balancer(const World& world, Transport& transport) : world_(world), transport_(transport) {}

  // At a search.
  const Slices& slices_for(DomainGrid grid) {
    if (slices_.grid.shape != grid.shape) slices_ = Slices(grid);
    return slices_;
  }

  // After a search. New planes are always balanced. Restored ones stay until it is due, as in the run that saved them.
  // `count_pairs` returns this rank's, and `move_planes` calls `move`.
  template <class CountPairs, class MovePlanes, class Search>
  void balance(bool is_due, CountPairs count_pairs, MovePlanes move_planes, Search search_again) {
    constexpr double kTolerance = 0.01;
    constexpr double kLeastGain = 0.9;
    if (slices_.grid.size() == 1 || (!is_due && !pairs_.empty())) return;
    pairs_ = world_.from_each(count_pairs());
    // The counts sway by as much as the tolerance, and a move costs the graphs.
    if (is_due ? slices_.excess(pairs_) < 2 * kTolerance : is_restored_) return;
    for (double excess = slices_.excess(pairs_); excess >= kTolerance;) {
      const Slices before = slices_;
      move_planes();
      search_again();
      const std::vector<std::int64_t> pairs = world_.from_each(count_pairs());
      const double left = slices_.excess(pairs);
      // In a crystal, a plane that moves a little hands over a whole layer.
      if (left > excess) {
        slices_ = before;
        return search_again();
      }
      pairs_ = pairs;
      if (left > kLeastGain * std::exchange(excess, left)) return;
    }
  }

  void move(Stream& stream, const AtomRecords<P> records, const PrototypeLookup prototypes) {
    profiles_.resize(3 * kProfileBins);
    int* profiles = profiles_.data();
    stream.zero(profiles, profiles_.size());
    stream.for_each(records.size(), [=] HOST_DEVICE(int i) {
      if (prototypes.of(records[i].atom).to_anchor != 0) return;
      const Vec3i inside = coarse<P>(wrapped<P>(records[i].position));
      UNROLL for (int axis = 0; axis < 3; ++axis)
          atomic_add(profiles[axis * kProfileBins + (inside[axis] >> (kCoarseBoxBits - kProfileBits))], 1);
    });
    transport_.sum(std::span(profiles, profiles_.size()), stream.handle());
    slices_ = slices_.balanced(pairs_, stream.download(profiles, profiles_.size()));
  }

  // By rank, as of the last balancing. Empty with one domain.
  [[nodiscard]] const std::vector<std::int64_t>& pairs() const { return pairs_; }

  void save(Snapshot& snapshot) const {
    const Vec3i shape = slices_.grid.shape;
    snapshot.integers["domain_grid"] = {shape.x, shape.y, shape.z};
    snapshot.integers["domain_starts"].assign(slices_.starts.begin(), slices_.starts.end());
  }

  // Another grid starts from equal slices.
  void restore(const Snapshot& snapshot, DomainGrid grid) {
    const auto stored = snapshot.integers.find("domain_grid");
    const std::vector<std::int64_t> shape{grid.shape.x, grid.shape.y, grid.shape.z};
    if (stored == snapshot.integers.end() || stored->second != shape) return;
    is_restored_ = true;
    slices_ = Slices(grid);
    std::ranges::copy(snapshot_entry(snapshot.integers, "domain_starts", slices_.starts.size()),
                      slices_.starts.begin());
  }

 private:
  const World& world_;
  Transport& transport_;
  Slices slices_;
  bool is_restored_ = false;

  std::vector<std::int64_t> pairs_;
  typename B::template Buffer<int> profiles_;
};

}  // namespace tessera
