#include "engine/jobs/minimisation.hpp"

#include <fmt/core.h>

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

class Driver {
 public:
  Driver(const RunContext& run, Landscape& landscape, Minimiser& minimiser)
      : run_(run),
        every_(run.inputs.parameters.output),
        thermodynamics_(run.inputs),
        landscape_(landscape),
        minimiser_(minimiser),
        outputs_(run.outputs) {}

  RunSummary run() {
    while (true) {
      run_.watchdog.progress("minimising", step());
      write_rows(row_is_due(every_.energy), row_is_due(every_.log));
      write_frame();
      if (status().converged) return finish(Ending::kAtMinimum);
      if (step() == run_.inputs.parameters.steps) return finish(Ending::kLastStep);
      if (!minimiser_.step()) return finish(Ending::kAtMinimum);

      const Supervisor::Orders orders = run_.supervisor.confer(step());
      if (orders.checkpoint || orders.stop) save_checkpoint();
      if (!orders.stop) continue;
      if (outputs_ != nullptr) outputs_->log().announce_stop(step(), name_of(*orders.stop));
      return {.steps = step(), .minimisation = status()};
    }
  }

 private:
  [[nodiscard]] const MinimiserStatus& status() const { return minimiser_.status(); }
  [[nodiscard]] std::int64_t step() const { return status().steps; }
  [[nodiscard]] bool is_due(std::int64_t interval) const { return interval > 0 && step() % interval == 0; }
  [[nodiscard]] bool row_is_due(std::int64_t interval) const { return step() == 0 || is_due(interval); }

  void write_rows(bool to_table, bool to_log) {
    if (outputs_ != nullptr && to_table) outputs_->write_row(thermodynamics_.row(step(), status().observables));
    if (outputs_ != nullptr && to_log) outputs_->log().record(status());
  }

  void write_frame() {
    const FrameParts parts{is_due(every_.positions), false, is_due(every_.forces), is_due(every_.compressed_positions)};
    if (!parts.any()) return;
    State state = landscape_.state();
    std::vector<Vec3d> forces = parts.forces ? minimiser_.forces() : std::vector<Vec3d>{};
    if (outputs_ != nullptr) outputs_->write_frame(step(), parts, std::move(state), std::move(forces));
  }

  void save_checkpoint() {
    Snapshot snapshot = minimiser_.snapshot();
    if (outputs_ != nullptr) outputs_->write_checkpoint(step(), Ending::kNone, std::move(snapshot));
  }

  // Its checkpoint has no state: given more steps, it starts again, and so takes the path of an unbroken run.
  RunSummary finish(Ending ending) {
    write_rows(!row_is_due(every_.energy), !row_is_due(every_.log));
    State last = landscape_.state();
    if (outputs_ != nullptr) {
      outputs_->write_configuration(0, std::move(last));
      outputs_->write_checkpoint(step(), ending, std::nullopt);
      outputs_->log().announce(verdict(status(), ending == Ending::kAtMinimum));
    }
    return {.steps = step(), .finished = true, .minimisation = status()};
  }

  const RunContext& run_;
  const OutputIntervals& every_;
  Thermodynamics thermodynamics_;
  Landscape& landscape_;
  Minimiser& minimiser_;
  RunOutputs* outputs_;
};

}  // namespace

RunSummary run_minimisation(const RunContext& run, Landscape& landscape, Minimiser& minimiser, ResumePoint start) {
  run.watchdog.progress("minimising", start.step);
  if (!(start.snapshot ? minimiser.resume(*start.snapshot) : minimiser.start())) {
    throw SharedError(
        "the starting coordinates have atoms on top of each other, or far off their constraints; repair them",
        SharedError::kBadInput);
  }
  start.snapshot.reset();
  return Driver(run, landscape, minimiser).run();
}

}  // namespace tessera
