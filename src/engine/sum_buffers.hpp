#pragma once

#include <bit>
#include <optional>

#include "comm/transport.hpp"
#include "core/fixed_point.hpp"

namespace tessera {

// The memory behind ScalarSums and their fault flags, and their reduction over stripes and ranks.
template <class B>
class SumBuffers {
 public:
  using Stream = typename B::Stream;
  static constexpr int kNone = -1;

  // The quantity `running` is never cleared.
  SumBuffers(const World& world, Transport& transport, int quantities, int running = kNone)
      : world_(world),
        words_(quantities * ScalarSums::kWords * ScalarSums::kStripes),
        transport_(transport),
        running_(running),
        totals_(quantities),
        fault_flags_(kFaultCount) {
    wide_scale_.faults = {fault_flags_.data()};
  }

  [[nodiscard]] const WideScale& wide_scale() const { return wide_scale_; }
  [[nodiscard]] ScalarSums sums() { return {words_.data(), static_cast<int>(totals_.size()), wide_scale_}; }
  [[nodiscard]] int size() const { return static_cast<int>(totals_.size()); }
  [[nodiscard]] const ScalarTotal* totals() const { return totals_.data(); }

  // Each level gives the wide words more range and less resolution. They must all be zero.
  void set_coarseness(int level) { wide_scale_.units_per_value = std::ldexp(WideScale{}.units_per_value, -8 * level); }

  // Sets the totals of these quantities on every rank, and starts their sums afresh.
  void reduce(Stream& stream, int first, int count) {
    std::int64_t* words = words_.data() + first * ScalarSums::kWords;
    const int stride = static_cast<int>(totals_.size()) * ScalarSums::kWords;
    auto* totals = reinterpret_cast<std::int64_t*>(totals_.data() + first);
    const int running = running_ - first;
    stream.for_each(count * ScalarSums::kWords, [=] HOST_DEVICE(int word) {
      std::uint64_t total = 0;
      UNROLL for (int i = 0; i < ScalarSums::kStripes; ++i) total += words[i * stride + word];
      totals[word] = static_cast<std::int64_t>(total);
      if (word / ScalarSums::kWords == running) return;
      UNROLL for (int i = 0; i < ScalarSums::kStripes; ++i) words[i * stride + word] = 0;
    });
    if (world_.size() > 1) transport_.sum(std::span(totals, count * ScalarSums::kWords), stream.handle());
  }

  // From the totals. It waits for the stream.
  std::vector<double> values(Stream& stream, int first, int count) const {
    std::vector<double> values;
    for (const ScalarTotal total : stream.download(totals() + first, count)) values.push_back(total.value(wide_scale_));
    return values;
  }

  // The first kind of fault that any rank has raised since the last call.
  std::optional<Fault> take_fault(Stream& stream) {
    const std::vector<int> own = stream.download(fault_flags_.data(), kFaultCount);
    transport_.check_health();
    unsigned raised = 0;
    for (int fault = 0; fault < kFaultCount; ++fault) raised |= own[fault] != 0 ? 1U << fault : 0;
    if (raised = world_.any_of(raised); raised == 0) return std::nullopt;
    stream.zero(fault_flags_.data(), kFaultCount);
    return static_cast<Fault>(std::countr_zero(raised));
  }

 protected:
  const World& world_;
  typename B::template Buffer<std::int64_t> words_;

 private:
  Transport& transport_;
  int running_;
  typename B::template Buffer<ScalarTotal> totals_;
  typename B::template Buffer<int> fault_flags_;
  WideScale wide_scale_;
};

}  // namespace tessera
