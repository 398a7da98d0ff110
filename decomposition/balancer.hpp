#pragma once

#include "comm/transport.hpp"
#include "core/atomics.hpp"
#include "decomposition/atom_record.hpp"
#include "decomposition/slices.hpp"
#include "model/prototypes.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// Moves the planes between domains by counted pairs, never by the clock. What one search counts, the next one applies.
template <class B>
class Balancer {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  Balancer(const World& world, Transport& transport) : world_(world), transport_(transport) {}

  // At a search.
  const Slices& slices_for(DomainGrid grid) {
    if (next_.grid.shape != grid.shape) next_ = Slices(grid);
    return current_ = next_;
  }

  // After it.
  void count(Stream& stream, std::int64_t pairs, const AtomRecords<P> records, const PrototypeLookup prototypes) {
    pairs_ = world_.from_each(pairs);
    constexpr double kTolerance = 0.01;
    excess_ = current_.excess(pairs_);
    if (excess_ < kTolerance) return;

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
    next_ = current_.balanced(pairs_, stream.download(profiles, profiles_.size()));
  }

  // Slices::excess of the last count.
  [[nodiscard]] double excess() const { return excess_; }

  // By rank. Empty if they were never counted.
  [[nodiscard]] const std::vector<std::int64_t>& pairs() const { return pairs_; }

  void save(Snapshot& snapshot) const {
    const Vec3i shape = current_.grid.shape;
    snapshot.integers["domain_grid"] = {shape.x, shape.y, shape.z};
    snapshot.integers["domain_starts"].assign(current_.starts.begin(), current_.starts.end());
  }

  // Another grid starts from equal slices.
  void restore(const Snapshot& snapshot, DomainGrid grid) {
    const auto stored = snapshot.integers.find("domain_grid");
    const std::vector<std::int64_t> shape{grid.shape.x, grid.shape.y, grid.shape.z};
    if (stored == snapshot.integers.end() || stored->second != shape) return;
    next_ = Slices(grid);
    std::ranges::copy(snapshot_entry(snapshot.integers, "domain_starts", next_.starts.size()), next_.starts.begin());
  }

 private:
  const World& world_;
  Transport& transport_;
  Slices current_, next_;
  double excess_ = 0;

  std::vector<std::int64_t> pairs_;
  typename B::template Buffer<int> profiles_;
};

}  // namespace tessera
