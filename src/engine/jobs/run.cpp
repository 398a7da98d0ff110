#include "engine/jobs/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/jobs/deadlines.hpp"
#include "engine/jobs/dynamics.hpp"
#include "engine/jobs/minimisation.hpp"
#include "engine/output/timing_report.hpp"

namespace tessera {
namespace {

NamedTexts choices_of(const Plan& plan, const Hardware& hardware) {
  const auto text = [](Vec3i shape) { return fmt::format("{}x{}x{}", shape.x, shape.y, shape.z); };
  return {{"device", hardware.description()},
          {"transport", hardware.transport_name()},
          {"grid", text(plan.domains.grid.shape)},
          {"pme_ranks", plan.has_pme_rank() ? "1" : "0"},
          {"mesh", plan.mesh ? fmt::format("{}, order {}", text(plan.mesh->points), plan.mesh->order) : "none"},
          {"pair_list", fmt::format("{} nm every {} steps, {} nm every {}", plan.radii.outer,
                                    plan.calendar.search_interval, plan.radii.inner, plan.calendar.prune_interval)}};
}

std::unique_ptr<RunOutputs> open_outputs(Preparation& prepared, const InputFiles& files, const Hardware& hardware) {
  prepared.checkpoint.chosen = choices_of(prepared.plan, hardware);
  auto outputs = std::make_unique<RunOutputs>(*prepared.prefix, prepared.inputs, prepared.checkpoint);
  outputs->begin(files, hardware.description());
  RunLog& log = outputs->log();
  log.describe_inputs(files, prepared.inputs, prepared.plan);
  log.describe_plan(prepared.plan, hardware);
  if (prepared.prefix->earlier()) log.announce(fmt::format("Going on from step {}", prepared.start.step));
  if (prepared.inputs.parameters.minimisation) log.head_minimiser_columns();
  return outputs;
}

RunSummary conclude(const RunContext& run, const RunRequest& request, RunSummary summary) {
  summary.gpu_bytes = std::ranges::max(run.world.from_each(summary.gpu_bytes));
  if (run.outputs != nullptr) {
    run.outputs->log_averages();
    run.outputs->log().describe_speed(summary.ns_per_day);
    run.outputs->log().describe_profile(summary.profile, run.plan, request.timing);
    summary.warnings = run.outputs->log().warnings();
    run.outputs->write_summary(summary, summary_json(summary, run.plan, run.hardware, request.timing));
    if (request.trace)
      run.outputs->writer().submit(
          [&] { write_trace(request.outputs.folder / *request.trace, summary.profile, run.plan.has_pme_rank()); });
  }
  run.supervisor.wait_until_written();
  if (request.must_finish && !summary.finished)
    throw SharedError(fmt::format("the run was stopped at step {}, before its end", summary.steps));
  return summary;
}

void report_complete(Preparation& run) {
  print_warnings(run.inputs);
  const std::optional<Checkpoint>& earlier = run.prefix->earlier();
  fmt::print("{}: this run has finished, and is left as it is.{}\n", run.prefix->names().prefix,
             earlier && earlier->ending == Ending::kLastStep ? " A larger --steps extends it." : "");
}

}  // namespace

Run::Run(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request)
    : world_(world),
      watchdog_(watchdog),
      job_(job),
      request_(request),
      prepared_(find_run(world, watchdog, job, request)) {
  std::ranges::copy(job.notes, std::back_inserter(prepared_.inputs.notes));
}

void Run::set_up() {
  plan_run(world_, watchdog_, job_, request_, prepared_);
  const Inputs& inputs = prepared_.inputs;
  watchdog_.progress("setting up the devices");
  hardware_ = std::make_unique<Hardware>(world_, job_.hardware, &watchdog_);
  allow_for_steps(watchdog_, prepared_.plan, *hardware_);
  simulation_ = hardware_->make_simulation(inputs, prepared_.plan);
  if (!prepared_.start.snapshot) simulation_->add_remarks(prepared_.inputs);
  if (!inputs.parameters.minimisation) return;
  landscape_ = simulation_->landscape(prepared_.start.snapshot);
  world_.together(
      [&] { minimiser_.emplace(*landscape_, *inputs.parameters.minimisation, inputs.system.atom_count()); });
}

void Run::open() {
  watchdog_.progress("opening the outputs");
  world_.together([&] {
    if (world_.is_root()) outputs_ = open_outputs(prepared_, job_.files, *hardware_);
  });
  supervisor_ = std::make_unique<Supervisor>(world_, watchdog_, request_, outputs_ ? &outputs_->writer() : nullptr);
  supervisor_->wait_until_written();
}

RunSummary Run::take_steps(Partners* partners) {
  const RunContext run{world_,     watchdog_,    prepared_.inputs, prepared_.plan,
                       *hardware_, *supervisor_, outputs_.get(),   partners};
  try {
    if (!minimiser_)
      return conclude(run, request_, run_dynamics(run, std::move(simulation_), std::move(prepared_.start)));
    RunSummary summary = run_minimisation(run, *landscape_, *minimiser_, std::move(prepared_.start));
    summary.gpu_bytes = simulation_->peak_gpu_bytes();
    summary.profile = simulation_->profile();
    return conclude(run, request_, std::move(summary));
  } catch (const std::exception& error) {
    watchdog_.progress("closing the outputs after an error");
    if (outputs_) outputs_->write_failure(error.what());
    throw;
  }
}

std::int64_t Run::step() const {
  return supervisor_ ? supervisor_->latest_step().value_or(prepared_.start.step) : prepared_.start.step;
}

void run_job(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request) {
  Run run(world, watchdog, job, request);
  if (run.prepared().is_complete) {
    if (world.is_root()) report_complete(run.prepared());
    return;
  }
  run.set_up();
  run.open();
  run.take_steps(nullptr);
}

}  // namespace tessera
