#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "model/phases.hpp"

namespace tessera {

// Times a rank's phases on their streams: those of every step on a sample of the steps, and the occasional ones always.
template <class B>
class PhaseTimer {
 public:
  using Stream = typename B::Stream;

  explicit PhaseTimer(TimingLevel level) : level_(level) {}

  // The trace numbers streams in the order in which they are named here.
  void name_streams(std::vector<const Stream*> streams) { streams_ = std::move(streams); }

  // Before `steps` steps of one period. Periods are sampled whole, so that pruning gets its true share. The first call
  // only ends the start-up: its steps load the kernels. Returns whether these steps are sampled.
  bool begin_steps(Stream& stream, std::int64_t period, int steps) {
    if (level_ == TimingLevel::kOff || !std::exchange(warm_, true)) return false;
    if (!first_period_) {
      first_period_ = period;
      origin_ = now(stream);
    }
    // A sampled sequence is captured anew, so all ranks must sample the same ones.
    constexpr int kTracedSteps = 300;
    tracing_ = level_ == TimingLevel::kTrace && steps_ < kTracedSteps;
    // That takes milliseconds on the GPU, so the samples thin out as the run goes on.
    const int growth = B::Stopwatch::kGapGrowth * (level_ == TimingLevel::kSketch ? 10 : 1);
    while (next_sample_ < period - *first_period_) next_sample_ += gap_ += growth;
    sampling_ = tracing_ || next_sample_ == period - *first_period_;
    steps_ += steps;
    sampled_steps_ += sampling_ ? steps : 0;
    return sampling_;
  }

  template <class Work>
  void time(Phase phase, Stream& stream, Work work) {
    measure({phase, &stream, true, tracing_}, sampling_, work);
  }

  template <class Work>
  void time_occasional(Phase phase, Stream& stream, Work work) {
    measure({phase, &stream, false, tracing_}, first_period_.has_value(), work);
  }

  // Waits for the phases so far. Call it where the host has just waited anyway.
  void collect() {
    const std::vector<double> times = stopwatch_.read();
    for (std::size_t i = 0; i < pending_.size(); ++i) {
      const auto [phase, stream, sampled, traced] = pending_[i];
      const double duration = times[2 * i + 1] - times[2 * i];
      (sampled ? sampled_ : occasional_)[phase] += duration;
      const auto number = static_cast<int>(std::ranges::find(streams_, stream) - streams_.begin());
      if (traced) trace_.push_back({phase, number, times[2 * i] - origin_, duration});
    }
    pending_.clear();
  }

  PhaseTimes per_step(Stream& stream) {
    PhaseTimes times;
    if (steps_ == 0) return times;
    occasional_[Phase::kStep] = now(stream) - origin_;
    for (std::size_t i = 0; i < times.values.size(); ++i)
      times.values[i] = sampled_.values[i] / static_cast<double>(sampled_steps_) +
                        occasional_.values[i] / static_cast<double>(steps_);
    times[Phase::kPairsTotal] = times[Phase::kPairsLocal] + times[Phase::kPairsNonlocal];
    return times;
  }

  [[nodiscard]] const std::vector<PhaseSpan>& trace() const { return trace_; }

 private:
  struct Pending {
    Phase phase;
    const Stream* stream;
    bool sampled;
    bool traced;
  };

  double now(Stream& stream) {
    collect();
    stopwatch_.stamp(stream.handle());
    return stopwatch_.read().front();
  }

  template <class Work>
  void measure(Pending span, bool wanted, Work work) {
    const typename B::Stopwatch::Label label(kPhaseNames[static_cast<int>(span.phase)]);
    if (wanted) stopwatch_.stamp(span.stream->handle());
    work();
    if (!wanted) return;
    stopwatch_.stamp(span.stream->handle());
    pending_.push_back(span);
  }

  TimingLevel level_;
  typename B::Stopwatch stopwatch_;
  std::vector<const Stream*> streams_;
  bool warm_ = false;
  bool sampling_ = false;
  bool tracing_ = false;
  std::optional<std::int64_t> first_period_;
  std::int64_t next_sample_ = 0;  // in periods from the first
  std::int64_t gap_ = 1;
  double origin_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t sampled_steps_ = 0;
  std::vector<Pending> pending_;
  PhaseTimes sampled_, occasional_;
  std::vector<PhaseSpan> trace_;
};

}  // namespace tessera
