// The step schedule: one for the CPU and the GPU, and for every rank.
#pragma once

#include <bit>
#include <functional>

#include "core/device_load.hpp"
#include "engine/integration/integrator.hpp"
#include "engine/planning/adaptive_plan.hpp"
#include "engine/sampling.hpp"

namespace tessera {

template <class Platform>
class Schedule {
 public:
  Schedule(const Job& job, LocalSystem<Platform>& system, Integrator<Platform>& integrator, AdaptivePlan& plan,
           const Sampling& sampling)
      : job_(job),
        system_(system),
        integrator_(integrator),
        plan_(plan),
        sampling_(sampling),
        uses_graphs_((job.world.size() == 1 || !job.transport.needs_host()) && !system.declared().needs_host) {}

  void advance_to(std::int64_t end) {
    while (step_ < end) {
      const bool timed = begin_sequence(end, false);
      const auto take_steps = [&] {
        for (const StepWork work : sequence_) {
          compute_forces(work);
          integrator_.advance(work);
          if (work.try_volume) integrator_.try_volume(work);
        }
      };
      if (!uses_graphs_) {
        take_steps();
      } else {
        timed ? graphs_.run_once(system_.stream(), sequence_, take_steps)
              : graphs_.run(system_.stream(), sequence_, take_steps);
      }
    }
  }

  // One step with all its sums. The host may read the forces, and then take the reports.
  template <class ReadForces, class ReadTotals>
  void advance_and_report(ReadForces read_forces, ReadTotals read_totals) {
    begin_sequence(step_ + 1, true);
    const StepWork work = sequence_.front();
    compute_forces(work);
    read_forces(system_.true_forces(work.slow_weight));
    integrator_.advance(work);
    read_totals();
    if (work.try_volume) integrator_.try_volume(work);
  }

  // Hands the samples so far to their receiver. Returns the latest report, if there is a new one.
  std::optional<Observables> take_reports() {
    take_rows();
    std::vector<EnergySample> reports = integrator_.take_reports();
    if (reports.empty()) return std::nullopt;
    Observables latest = reports.back().observables;
    std::erase_if(reports, [&](const EnergySample& report) { return !sampling_.takes(report.step); });
    if (!reports.empty()) sampling_.receive(std::move(reports));
    return latest;
  }

  // Does what comes before the forces of the current step. Returns whether that step prunes the list.
  bool prepare_step() {
    search_if_due();
    return prepare_forces();
  }

  // The same with the list of the latest search.
  bool prepare_forces() {
    system_.set_clock(step_, time_at_step_zero_);
    return calendar().work(step_).prune || step_ == searched_step_;
  }

  void search_if_due() {
    if (!calendar().searches(step_) || step_ == searched_step_) return;
    if (before_due_search_) std::exchange(before_due_search_, {})();
    search(calendar().balances(step_));
  }

  void before_next_due_search(std::function<void()> call) { before_due_search_ = std::move(call); }

  void search(bool rebalances = false) {
    search_once();
    system_.balance(rebalances, [&] { search_once(); });
  }

  [[nodiscard]] std::int64_t step() const { return step_; }
  [[nodiscard]] std::optional<std::int64_t> searched_step() const { return searched_step_; }
  [[nodiscard]] double time_at_step_zero() const { return time_at_step_zero_; }
  void set_clock(std::int64_t step, double time_at_step_zero) {
    step_ = untaken_rows_ = step;
    time_at_step_zero_ = time_at_step_zero;
  }

 private:
  [[nodiscard]] const Calendar& calendar() const { return plan_.current().calendar; }

  void search_once() {
    if (uses_graphs_ && turns::share_device()) join_convoy();
    if (const Stretch stretch = integrator_.stretch(); stretch != plan_.stretch()) {
      check_box(stretch.of(job_.plan.domains.box), job_.plan.pairs.parameters.cutoff, step_);
      if (plan_.follow(stretch)) graphs_.outdate();
    }
    system_.set_clock(step_, time_at_step_zero_);
    searched_step_ = step_;
    graphs_.across_search([&] { integrator_.search(plan_.current(), step_); });
    if (!system_.vacuum() || !system_.vacuum()->widen(step_)) return;
    graphs_.outdate();
    search_once();
  }

  // Larger systems fill the GPU as they are, and do better out of step. Those of a convoy are about equally fast.
  void join_convoy() {
    const auto atoms = static_cast<unsigned>(job_.plan.domains.atom_count);
    if (atoms < kAtomsThatFillGpu) graphs_.join_convoy(static_cast<int>(std::bit_width(atoms)), step_);
  }

  void compute_forces(StepWork work) {
    system_.compute_forces({.prunes = work.prune,
                            .advances = true,
                            .reports = work.reports,
                            .compares_states = work.compares_states,
                            .only_virial = !work.reports,
                            .slow_weight = work.slow_weight},
                           work.energies);
  }

  void take_rows() {
    const std::int64_t begin = std::exchange(untaken_rows_, step_);
    if (!sampling_.receive_rows) return;
    for (RecordedRows& rows : system_.recorder().take(system_.stream(), begin, step_))
      sampling_.receive_rows(std::move(rows));
  }

  // A sequence is a run of steps up to the next regular prune, and so has no search within it and no need for the host.
  // Returns whether it is timed.
  bool begin_sequence(std::int64_t latest_end, bool all_report) {
    const bool prunes = prepare_step();
    const std::int64_t end = std::min({latest_end, next_multiple(step_, calendar().prune_interval),
                                       step_ + StepRecords<typename Platform::Backend>::kCapacity});
    sequence_ = calendar().sequence(step_, end);
    sequence_.front().prune = prunes;
    for (StepWork& work : sequence_) {
      if (all_report || sampling_.takes(step_ + work.offset)) work.energies = work.reports = true;
      work.compares_states = all_report || sampling_.compares(step_ + work.offset);
    }
    if (std::ranges::count_if(sequence_, &StepWork::reports) > integrator_.room_for_reports()) take_reports();
    static_assert(TableRows::kCapacity >= StepRecords<typename Platform::Backend>::kCapacity);
    if (!system_.recorder().has_room(untaken_rows_, end)) take_rows();
    integrator_.begin_sequence(step_, sequence_, calendar());
    const std::int64_t period = std::exchange(step_, end) / calendar().prune_interval;
    return system_.timer().begin_steps(system_.stream(), period, static_cast<int>(sequence_.size()));
  }

  const Job& job_;
  LocalSystem<Platform>& system_;
  Integrator<Platform>& integrator_;
  AdaptivePlan& plan_;
  const Sampling& sampling_;
  std::int64_t step_ = job_.plan.calendar.first_step;
  std::int64_t untaken_rows_ = step_;  // the tables' rows from this step on are still on the device
  double time_at_step_zero_ = job_.inputs.parameters.time_at_step_zero;
  std::optional<std::int64_t> searched_step_;
  std::function<void()> before_due_search_;
  std::vector<StepWork> sequence_;
  bool uses_graphs_;
  typename Platform::template Graphs<std::vector<StepWork>> graphs_{job_.world, job_.transport};
};

}  // namespace tessera
