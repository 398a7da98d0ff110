#include "engine/jobs/dynamics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/forces/plumed/kernel.hpp"
#include "engine/jobs/blow_up.hpp"
#include "engine/jobs/partners.hpp"
#include "engine/output/cpt_exchange.hpp"
#include "engine/output/output_calendar.hpp"
#include "engine/output/progress.hpp"

namespace tessera {
namespace {

// Takes the steps, and waits for the device only where something is to be written.
class DynamicsDriver {
 public:
  // It keeps the root's `latest` up to date.
  DynamicsDriver(const RunContext& run, Simulation& simulation, ResumePoint& latest)
      : run_(run),
        parameters_(run.inputs.parameters),
        calendar_(parameters_, declared_series(run.inputs)),
        stride_(run.hardware.on_gpu() && !has_plumed() ? run.plan.calendar.search_interval
                                                       : run.plan.calendar.prune_interval),
        thermodynamics_(run.inputs),
        simulation_(simulation),
        outputs_(run.outputs),
        partners_(run.partners),
        latest_(latest) {}

  RunSummary run() {
    start();
    // Not before, since the averages already have the steps that a resumed run repeats.
    Sampling sampling{parameters_.output.averaged(), parameters_.free_energy ? parameters_.free_energy->interval : 0,
                      [this](const auto& samples) { average(samples); }};
    if (outputs_ != nullptr) sampling.receive_rows = [this](RecordedRows rows) { outputs_->record(std::move(rows)); };
    simulation_.set_sampling(std::move(sampling));
    try {
      return take_steps();
    } catch (const BlowUp&) {
      if (fetch_latest_swap_) latest_.snapshot = fetch_latest_swap_();
      throw;
    } catch (const BoxTooSmall& error) {
      writes_whole_steps_ = false;  // they take forces, which this box cannot give
      if (partners_ == nullptr) save_checkpoint();
      State state = simulation_.state(true);
      const std::string saved = outputs_ != nullptr ? outputs_->write_last_good(step(), std::move(state)) : "";
      run_.supervisor.wait_until_written();
      throw SharedError(fmt::format("{}. {}{} hold{} this step", error.what(), partners_ ? "" : "The checkpoint and ",
                                    saved, partners_ ? "s" : ""));
    }
  }

 private:
  [[nodiscard]] std::int64_t step() const { return simulation_.step(); }
  [[nodiscard]] std::int64_t steps_done() const { return step() - parameters_.first_step; }

  [[nodiscard]] bool has_plumed() const { return !parameters_.biases.plumed.empty(); }

  State state_to_write(bool with_velocities = true) {
    if (!with_velocities || !writes_whole_steps_) return simulation_.state(with_velocities);
    State state = simulation_.state(false);
    state.velocities = simulation_.whole_step_velocities();
    return state;
  }

  void start() {
    run_.watchdog.progress("starting the dynamics");
    if (run_.world.from_root(latest_.taken_over.has_value())) return take_over();
    if (!latest_.snapshot) return simulation_.start_dynamics();
    simulation_.resume(*latest_.snapshot);
    if (!run_.world.is_root()) latest_.snapshot.reset();
    while (step() < latest_.step) {
      run_.watchdog.progress("repeating the steps up to the checkpoint", step());
      simulation_.advance_to(std::min(latest_.step, next_multiple(step(), stride_)));
    }
  }

  void take_over() {
    simulation_.take_over(std::exchange(latest_.taken_over, {}).value_or(State{}), latest_.step);
    take_snapshot(step());
  }

  RunSummary take_steps() {
    // Kernels are loaded on first use, which is not part of the speed.
    if (step() < calendar_.last_step()) {
      exchange();
      measure();
    }
    // It tells how long PLUMED's files were, in case the run adds to those of another.
    if (has_plumed() && partners_ == nullptr && steps_done() == 1 && !latest_.snapshot) save_checkpoint();
    Progress progress(steps_done(), parameters_.steps, parameters_.time_step);
    while (step() < calendar_.last_step()) {
      const std::int64_t meeting = partners_ != nullptr ? partners_->next_meeting(step()) : calendar_.last_step();
      advance(meeting);
      if (step() == calendar_.last_step()) break;

      const Supervisor::Orders orders = confer(meeting);
      if (has_plumed() && partners_ == nullptr && (orders.stop || orders.checkpoint) && !reach_search()) break;
      if (orders.stop) return stop(*orders.stop, progress);
      if (orders.checkpoint) {
        save_checkpoint();
      } else if (orders.snapshot) {
        take_snapshot(step());
      }
      if (outputs_ != nullptr && progress.line_is_due()) outputs_->log().announce(progress.line(steps_done()));
      exchange();
    }
    return finish(progress);
  }

  Supervisor::Orders confer(std::int64_t meeting) {
    if (partners_ == nullptr) return run_.supervisor.confer(step());
    if (step() != meeting) return run_.supervisor.confer(step(), false);
    const Supervisor::Orders orders = partners_->meet(run_, simulation_, run_.supervisor.confer(step()));
    if (orders.stop || orders.checkpoint) partners_->await_checkpoints(run_, orders.stop.has_value());
    return orders;
  }

  // Only a blow-up has a use for the snapshot: the steps that led to it cannot be repeated from before the swap.
  void exchange() {
    if (partners_ == nullptr || !partners_->exchange(run_, simulation_)) return;
    latest_ = {step(), std::nullopt};
    fetch_latest_swap_ = simulation_.set_aside_snapshot();
  }

  RunSummary summary_of(const Progress& progress, bool finished) {
    const double now = seconds_running();
    return {.steps = steps_done(),
            .finished = finished,
            .ns_per_day = progress.ns_per_day(steps_done()),
            .began = now - progress.seconds(),
            .ended = now,
            .profile = simulation_.profile()};
  }

  // At least one step, and none from `end` on.
  void advance(std::int64_t end) {
    run_.watchdog.progress("taking steps", step());
    const Due due = calendar_.due(step());
    const std::int64_t next = std::min({calendar_.next_due(step()), next_multiple(step(), stride_), end});
    if (!due.any()) {
      simulation_.advance_to(next);
    } else if (due.needs_forces() || (due.in_all.velocities && writes_whole_steps_)) {
      measure();
    } else {
      write_frame_while_advancing(due, next);
    }
    if (!simulation_.is_ended_by_a_force() || step() == calendar_.last_step()) return;
    if (partners_ != nullptr) throw SharedError("PLUMED cannot end a run that exchanges replicas; remove COMMITTOR");
    calendar_.end_at(step());
    if (outputs_ != nullptr) outputs_->log().announce(fmt::format("PLUMED ends the run at step {}", step()));
  }

  void write_frame_while_advancing(const Due& due, std::int64_t end) {
    const EnergyRow row{step(), {}};
    const std::function<State()> fetch = simulation_.set_aside_state(due.in_all.velocities);
    simulation_.advance_to(end);
    State state = fetch();
    if (outputs_ != nullptr) outputs_->write_step(due, row, std::move(state), {});
  }

  // PLUMED writes its grids and states during a step, and they must be those of the snapshot, which is of a search.
  // Returns false if the run's end comes first.
  bool reach_search() {
    const std::int64_t search = next_multiple(step(), run_.plan.calendar.search_interval);
    simulation_.announce_checkpoint(search);
    while (step() < std::min(search, calendar_.last_step())) advance(search);
    if (step() == calendar_.last_step()) return false;
    simulation_.evaluate({});
    return true;
  }

  RunSummary stop(StopReason reason, const Progress& progress) {
    if (parameters_.amber_output) {
      State state = simulation_.state(true);
      if (outputs_ != nullptr) outputs_->write_configuration(step(), std::move(state));
    }
    save_checkpoint();
    RunSummary summary = summary_of(progress, false);
    if (outputs_ != nullptr) outputs_->announce_stop(step(), name_of(reason));
    return summary;
  }

  // The last step is taken for its energies and forces alone; its move is dropped.
  RunSummary finish(const Progress& progress) {
    State last = state_to_write();
    simulation_.flush_samples();
    RunSummary summary = summary_of(progress, true);
    if (outputs_ != nullptr) {
      outputs_->log().announce(progress.line(steps_done()));
      outputs_->begin_last_step(simulation_.states_of_forces());
    }
    // An extension begins with this step's exchange, and must attempt it with the pair list that a longer run has here.
    const bool saves_before = partners_ != nullptr && !has_plumed();
    if (saves_before) take_snapshot(step());
    run_.watchdog.progress("taking the last step", step());
    measure();
    if (partners_ != nullptr) partners_->await_checkpoints(run_, true);
    if (outputs_ != nullptr && writes_cpt(run_.inputs)) outputs_->write_cpt(calendar_.last_step(), last);
    if (outputs_ != nullptr) outputs_->write_configuration(calendar_.last_step(), std::move(last));
    if (!saves_before) take_snapshot(calendar_.last_step());
    write_checkpoint(Ending::kLastStep);
    return summary;
  }

  void measure() {
    const std::int64_t measured = step();
    const Due due = calendar_.due(measured);
    State state = due.in_all.atoms() ? state_to_write(due.in_all.velocities) : State{};
    // This throws if the step blows up, and so comes before any writing.
    Measurement measurement = simulation_.advance_and_measure(due.in_all.forces);
    if (outputs_ == nullptr) return;

    const EnergyRow row = thermodynamics_.row(measured, measurement.observables);
    outputs_->write_step(due, row, std::move(state), std::move(measurement.forces));
    if (due.log) outputs_->log_terms(row);
  }

  void average(const std::vector<EnergySample>& samples) {
    if (outputs_ == nullptr) return;
    std::vector<EnergyRow> rows;
    rows.reserve(samples.size());
    for (const auto& [step, observables] : samples) rows.push_back(thermodynamics_.row(step, observables));
    outputs_->add_samples(std::move(rows));
  }

  void take_snapshot(std::int64_t written_before) {
    run_.watchdog.progress("gathering the state", written_before);
    const double began = seconds_running();
    latest_ = {written_before, simulation_.snapshot()};
    fetch_latest_swap_ = nullptr;
    if (partners_ != nullptr) partners_->save(*latest_.snapshot);
    run_.supervisor.took_snapshot(seconds_running() - began);
  }

  void save_checkpoint() {
    simulation_.flush_samples();
    if (writes_cpt(run_.inputs) && step() <= calendar_.last_step()) {
      State state = state_to_write();
      if (outputs_ != nullptr) outputs_->write_cpt(step(), std::move(state));
    }
    take_snapshot(std::min(step(), calendar_.last_step()));
    write_checkpoint(Ending::kNone);
  }

  void write_checkpoint(Ending ending) {
    if (outputs_ != nullptr) outputs_->write_checkpoint(latest_.step, ending, latest_.snapshot);
  }

  const RunContext& run_;
  const RunParameters& parameters_;
  OutputCalendar calendar_;
  std::int64_t stride_;  // the most steps between two looks at the clock and the signals
  Thermodynamics thermodynamics_;
  Simulation& simulation_;
  RunOutputs* outputs_;
  Partners* partners_;
  ResumePoint& latest_;
  std::function<Snapshot()> fetch_latest_swap_;  // if that came after the latest snapshot
  bool writes_whole_steps_ = parameters_.stepping != Stepping::kLeapFrog;
};

}  // namespace

RunSummary run_dynamics(const RunContext& run, std::unique_ptr<Simulation> simulation, ResumePoint start) {
  try {
    RunSummary summary = DynamicsDriver(run, *simulation, start).run();
    summary.gpu_bytes = simulation->peak_gpu_bytes();
    return summary;
  } catch (const BlowUp& blow_up) {
    // A new PLUMED would wait for those of the other simulations to start again too.
    if (run.world.from_root(PlumedKernel::is_linked())) throw;
    simulation.reset();  // the GPU may have no room for two
    throw investigate(blow_up, run, start);
  }
}

}  // namespace tessera
