#include "engine/jobs/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/jobs/deadlines.hpp"
#include "engine/jobs/dynamics.hpp"
#include "engine/jobs/minimisation.hpp"
#include "engine/jobs/preparation.hpp"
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

void conclude(const RunContext& run, const RunRequest& request, RunSummary summary) {
  summary.gpu_bytes = std::ranges::max(run.world.from_each(summary.gpu_bytes));
  if (run.outputs != nullptr) {
    run.outputs->log_averages();
    run.outputs->log().describe_speed(summary.ns_per_day);
    run.outputs->log().describe_profile(summary.profile, run.plan, request.timing);
    summary.warnings = run.outputs->log().warnings();
    run.outputs->write_summary(summary, summary_json(summary, run.plan, run.hardware, request.timing));
    if (request.trace)
      run.outputs->writer().submit([&] { write_trace(*request.trace, summary.profile, run.plan.has_pme_rank()); });
  }
  run.supervisor.wait_until_written();
  if (request.must_finish && !summary.finished)
    throw SharedError(fmt::format("the run was stopped at step {}, before its end", summary.steps));
}

}  // namespace

void run_job(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request) {
  std::optional<Preparation> prepared = prepare_run(world, watchdog, job, request);
  if (!prepared) return;
  std::ranges::copy(job.notes, std::back_inserter(prepared->inputs.notes));
  const Inputs& inputs = prepared->inputs;
  const Plan& plan = prepared->plan;

  // All that may refuse the job comes before any file is changed.
  watchdog.progress("setting up the devices");
  const Hardware hardware(world, job.hardware, &watchdog);
  allow_for_steps(watchdog, plan, hardware);
  std::unique_ptr<Simulation> simulation = hardware.make_simulation(inputs, plan);
  std::unique_ptr<Landscape> landscape;
  std::optional<Minimiser> minimiser;
  if (inputs.parameters.minimisation) {
    landscape = simulation->landscape(prepared->start.snapshot);
    world.together([&] { minimiser.emplace(*landscape, *inputs.parameters.minimisation, inputs.system.atom_count()); });
  }

  watchdog.progress("opening the outputs");
  std::unique_ptr<RunOutputs> outputs;
  world.together([&] {
    if (world.is_root()) outputs = open_outputs(*prepared, job.files, hardware);
  });
  Supervisor supervisor(world, watchdog, request, outputs ? &outputs->writer() : nullptr);
  supervisor.wait_until_written();

  const RunContext run{world, watchdog, inputs, plan, hardware, supervisor, outputs.get()};
  try {
    if (!minimiser) return conclude(run, request, run_dynamics(run, std::move(simulation), std::move(prepared->start)));
    RunSummary summary = run_minimisation(run, *landscape, *minimiser, std::move(prepared->start));
    summary.gpu_bytes = simulation->peak_gpu_bytes();
    summary.profile = simulation->profile();
    conclude(run, request, std::move(summary));
  } catch (const std::exception& error) {
    watchdog.progress("closing the outputs after an error");
    if (outputs) outputs->write_failure(error.what());
    throw;
  }
}

}  // namespace tessera
