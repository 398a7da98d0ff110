#pragma once

#include <algorithm>
#include <optional>

#include "comm/transport.hpp"
#include "engine/observables.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// The memory behind ScalarSums and the fault flags, and their reduction over stripes and ranks.
template <class B>
class SystemSums {
 public:
  using Stream = typename B::Stream;

  SystemSums(const World& world, Transport& transport, int quantities)
      : world_(world),
        transport_(transport),
        words_(quantities * ScalarSums::kWords * ScalarSums::kStripes),
        totals_(quantities),
        kept_work_(1),
        fault_flags_(kFaultCount) {
    wide_scale_.faults = {fault_flags_.data()};
  }

  [[nodiscard]] const WideScale& wide_scale() const { return wide_scale_; }
  [[nodiscard]] ScalarSums sums() { return {words_.data(), static_cast<int>(totals_.size()), wide_scale_}; }
  [[nodiscard]] const ScalarTotal* totals() const { return totals_.data(); }

  // Each level gives the wide words more range and less resolution. They must all be zero.
  void set_coarseness(int level) { wide_scale_.units_per_value = std::ldexp(WideScale{}.units_per_value, -8 * level); }

  // Sets the totals of these quantities on every rank, and starts their sums afresh. The coupling's work runs on.
  void reduce(Stream& stream, int first, int count) {
    std::int64_t* words = words_.data() + first * ScalarSums::kWords;
    const int stride = static_cast<int>(totals_.size()) * ScalarSums::kWords;
    auto* totals = reinterpret_cast<std::int64_t*>(totals_.data() + first);
    stream.for_each(count * ScalarSums::kWords, [=] HOST_DEVICE(int word) {
      std::uint64_t total = 0;
      UNROLL for (int i = 0; i < ScalarSums::kStripes; ++i) total += words[i * stride + word];
      totals[word] = static_cast<std::int64_t>(total);
      if (first + word / ScalarSums::kWords == quantity::kCouplingWork) return;
      UNROLL for (int i = 0; i < ScalarSums::kStripes; ++i) words[i * stride + word] = 0;
    });
    if (world_.size() > 1) transport_.sum(std::span(totals, count * ScalarSums::kWords), stream.handle());
  }

  // Keeps the coupling's work so far, for snapshots.
  void keep_for_snapshot(Stream& stream) {
    reduce(stream, quantity::kCouplingWork, 1);
    const ScalarTotal* work = totals_.data() + quantity::kCouplingWork;
    ScalarTotal* kept = kept_work_.data();
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { *kept = *work; });
  }

  void save(Stream& stream, Snapshot& snapshot) const {
    const ScalarTotal work = stream.download(kept_work_.data(), 1).front();
    snapshot.integers["coupling_work"] = {work.fine, work.wide};
  }

  void restore(Stream& stream, const Snapshot& snapshot) {
    if (!world_.is_root()) return;
    std::vector<std::int64_t> words(words_.size());
    std::ranges::copy(snapshot_entry(snapshot.integers, "coupling_work", ScalarSums::kWords),
                      words.begin() + quantity::kCouplingWork * ScalarSums::kWords);
    stream.upload(words, words_);
  }

  // From the totals.
  Observables read(Stream& stream) {
    const std::vector<ScalarTotal> totals = stream.download(totals_.data(), quantity::kReported);
    const auto value = [&](int quantity) { return totals[quantity].value(wide_scale_); };

    Observables observables;
    for (int term = 0; term < kEnergyTermCount; ++term) observables.energies[term] = value(term);
    for (int axis = 0; axis < 3; ++axis) {
      observables.virial.diagonal[axis] = value(quantity::kVirial + axis);
      observables.virial.off_diagonal[axis] = value(quantity::kVirial + 3 + axis);
      observables.kinetic += value(quantity::kKinetic + axis);
    }
    observables.coupling_work = value(quantity::kCouplingWork);
    return observables;
  }

  // The first kind of fault that any rank has raised since the last call.
  std::optional<Fault> take_fault(Stream& stream) {
    const std::vector<int> own = stream.download(fault_flags_.data(), kFaultCount);
    transport_.check_health();
    const std::vector<std::vector<int>> all = world_.all_gather(own);
    for (int fault = 0; fault < kFaultCount; ++fault) {
      if (std::none_of(all.begin(), all.end(), [&](const std::vector<int>& flags) { return flags[fault] != 0; }))
        continue;
      stream.zero(fault_flags_.data(), kFaultCount);
      return static_cast<Fault>(fault);
    }
    return std::nullopt;
  }

 private:
  const World& world_;
  Transport& transport_;
  typename B::template Buffer<std::int64_t> words_;
  typename B::template Buffer<ScalarTotal> totals_, kept_work_;
  typename B::template Buffer<int> fault_flags_;
  WideScale wide_scale_;
};

}  // namespace tessera
