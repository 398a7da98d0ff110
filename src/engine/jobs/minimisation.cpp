#include "engine/jobs/minimisation.hpp"

#include <fmt/core.h>

#include "engine/jobs/stop_requests.hpp"
#include "engine/jobs/strongest_term.hpp"

namespace tessera {
namespace {

std::string verdict(const MinimiserStatus& status, bool stalled) {
  return fmt::format("{} after {} steps and {} force calls: potential {:.3f}, largest force {:.4g}, RMS force {:.4g}",
                     status.converged ? "converged"
                     : stalled        ? "not converged, at the limit of the arithmetic's precision"
                                      : "not converged",
                     status.steps, status.force_calls, status.observables.potential(), status.max_force,
                     status.rms_force);
}

class MinimisationDriver {
 public:
  MinimisationDriver(const RunContext& run, Landscape& landscape, Minimiser& minimiser)
      : run_(run),
        calendar_(run.inputs.parameters, declared_series(run.inputs)),
        thermodynamics_(run.inputs),
        landscape_(landscape),
        minimiser_(minimiser),
        outputs_(run.outputs) {}

  RunSummary run() {
    while (true) {
      run_.watchdog.progress("minimising", step());
      write(calendar_.due(step()));
      if (status().converged) return finish(Ending::kAtMinimum);
      if (step() == run_.inputs.parameters.steps) return finish(Ending::kLastStep);
      if (!minimiser_.step()) return finish(Ending::kAtMinimum);

      const Supervisor::Orders orders = run_.supervisor.confer(step());
      if (orders.stop && run_.inputs.parameters.amber_output) write_configuration();
      if (orders.checkpoint || orders.stop) save_checkpoint();
      if (!orders.stop) continue;
      if (outputs_ != nullptr) outputs_->announce_stop(step(), name_of(*orders.stop));
      return {.steps = step(), .minimisation = status()};
    }
  }

 private:
  [[nodiscard]] const MinimiserStatus& status() const { return minimiser_.status(); }
  [[nodiscard]] std::int64_t step() const { return status().steps; }

  void write(const Due& due) {
    if (!due.any()) return;
    State state = due.in_all.atoms() ? landscape_.state() : State{};
    std::vector<Vec3d> forces = due.in_all.forces ? minimiser_.forces() : std::vector<Vec3d>{};
    if (outputs_ == nullptr) return;
    outputs_->write_step(due, thermodynamics_.row(step(), status().observables), std::move(state), std::move(forces));
    if (due.log) outputs_->log().record(status());
  }

  void write_configuration() {
    State state = landscape_.state();
    if (outputs_ != nullptr) outputs_->write_configuration(step(), std::move(state));
  }

  void save_checkpoint() {
    Snapshot snapshot = minimiser_.snapshot();
    if (outputs_ != nullptr) outputs_->write_checkpoint(step(), Ending::kNone, std::move(snapshot));
  }

  // Its checkpoint has no state: given more steps, it starts again, and so takes the path of an unbroken run.
  RunSummary finish(Ending ending) {
    write(calendar_.due_at_end(step()));
    write_configuration();
    if (outputs_ != nullptr) {
      outputs_->log_terms(thermodynamics_.row(step(), status().observables));
      outputs_->write_checkpoint(step(), ending, std::nullopt);
      outputs_->log().announce(verdict(status(), ending == Ending::kAtMinimum));
      outputs_->log().record(
          fmt::format("Performance: {:.1f} force calls a second",
                      static_cast<double>(status().force_calls - calls_before_) / (seconds_running() - began_)));
    }
    return {.steps = step(), .finished = true, .minimisation = status()};
  }

  const RunContext& run_;
  OutputCalendar calendar_;
  Thermodynamics thermodynamics_;
  Landscape& landscape_;
  Minimiser& minimiser_;
  RunOutputs* outputs_;
  double began_ = seconds_running();
  std::int64_t calls_before_ = status().force_calls;
};

}  // namespace

RunSummary run_minimisation(const RunContext& run, Landscape& landscape, Minimiser& minimiser, ResumePoint start) {
  run.watchdog.progress("minimising", start.step);
  if (!(start.snapshot ? minimiser.resume(*start.snapshot) : minimiser.start())) {
    throw SharedError(
        "the starting coordinates have atoms on top of each other, or far off their constraints; repair them." +
            (run.world.is_root() ? describe(find_strongest_term(run.inputs, run.inputs.state), run.inputs) : ""),
        SharedError::kBadInput);
  }
  start.snapshot.reset();
  return MinimisationDriver(run, landscape, minimiser).run();
}

}  // namespace tessera
