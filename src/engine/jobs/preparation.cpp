#include "engine/jobs/preparation.hpp"

#include <fmt/core.h>

#include <random>

#include "engine/integration/initial_velocities.hpp"
#include "engine/integration/start_digest.hpp"
#include "engine/jobs/deadlines.hpp"
#include "engine/jobs/job_inputs.hpp"
#include "engine/jobs/objections.hpp"
#include "engine/jobs/plugin_fingerprint.hpp"
#include "engine/jobs/snapshot_upgrade.hpp"
#include "engine/jobs/start_checks.hpp"
#include "engine/sharing.hpp"
#include "formats/checkpoint/fingerprint.hpp"

namespace tessera {
namespace {

// Fits the seed keys of a parameter file, so that a logged seed can be given again.
std::uint64_t draw_seed() { return std::random_device{}() >> 1U; }

void apply_exchange(const RunRequest& request, const Location& file, RunParameters& parameters) {
  const std::optional<ReplicaExchange> own = std::exchange(parameters.exchange, request.exchange);
  if (own && !request.exchange)
    throw InputError(file, "numexchg asks for replica exchange; add -rem to pmemd's -ng, or --replex to --multidir");
  if (!parameters.exchange) return;
  if (own) parameters.exchange->from_first_step = own->from_first_step;
  if (parameters.exchange->interval > 0) return;
  if (!own) throw InputError(file, "-rem needs the number of attempts; set numexchg");
  parameters.exchange->interval = own->interval;
}

void apply_request(const RunRequest& request, RunParameters& parameters) {
  if (request.steps) parameters.steps = request.steps;
  parameters.writes_h5md = request.h5md;
  if (!request.minimiser) return;
  if (!parameters.minimisation) {
    throw InputError({"--minimizer"},
                     "the parameter file asks for dynamics; leave this out, or use a file that minimises");
  }
  parameters.minimisation->kind = *request.minimiser;
  parameters.minimisation->steepest_steps = 0;
}

void settle_seeds(const RunRequest& request, std::uint64_t drawn_seed, RunParameters& parameters) {
  const auto settle = [&](auto& user) {
    if (user) user->seed = request.seed.value_or(user->seed.value_or(drawn_seed));
  };
  settle(parameters.thermostat);
  settle(parameters.barostat);
  settle(parameters.velocity_generation);
}

TimingLevel timing_level(const RunRequest& request) {
  if (request.trace) return TimingLevel::kTrace;
  return request.timing ? TimingLevel::kTable : TimingLevel::kOff;
}

// Returns whether nothing is left to do.
bool find_start(Preparation& run, const JobRequest& job) {
  const RunParameters& parameters = run.inputs.parameters;
  run.checkpoint.fingerprint = fingerprint_of(run.inputs);
  add_plugins(job.plugins, run.checkpoint.fingerprint);
  std::optional<Checkpoint>& earlier = run.prefix->earlier();
  if (earlier) {
    for (std::string& warning : adopt_corrections(*earlier, run.checkpoint.fingerprint, run.inputs.corrections))
      run.inputs.warnings.push_back(std::move(warning));
    run.inputs.objections = changed_plugins(job.plugins, earlier->fingerprint, run.checkpoint.fingerprint);
  }
  const bool is_complete = run.prefix->is_complete(run.checkpoint.fingerprint, parameters);
  enforce_checks(run.inputs, job.allowed);

  run.start.step = parameters.minimisation ? 0 : parameters.first_step;
  if (earlier && (earlier->snapshot || run.prefix->takes_over())) {
    run.start = {earlier->step, std::move(earlier->snapshot)};
    if (run.prefix->takes_over()) run.start.taken_over = std::move(earlier->configuration);
    run.checkpoint.outputs = earlier->outputs;
  }
  run.checkpoint.step = run.start.step;
  return is_complete;
}

}  // namespace

Preparation find_run(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request) {
  Preparation run;
  Inputs& inputs = run.inputs;
  watchdog.progress("reading the inputs");
  inputs = read_job_inputs(world, job, Purpose::kRun, request.outputs.prefix);
  world.together([&] {
    apply_request(request, inputs.parameters);
    apply_exchange(request, {job.files.parameters.string()}, inputs.parameters);
  });
  allow_for_set_up(watchdog, inputs);

  watchdog.progress("reading the checkpoint");
  world.together([&] {
    if (!world.is_root()) return;
    run.prefix = std::make_unique<OutputPrefix>(request, inputs);
    const std::optional<Checkpoint>& earlier = run.prefix->earlier();
    earlier ? waive_checks(inputs) : enforce_checks(inputs, job.allowed);
    run.checkpoint.drawn_seed = earlier ? earlier->drawn_seed : draw_seed();
    if (earlier && request.steps && request.steps_are_further && !inputs.parameters.minimisation)
      inputs.parameters.steps = earlier->step - inputs.parameters.first_step + *request.steps;
  });
  inputs.parameters.steps = world.from_root(inputs.parameters.steps);
  inputs.parameters.writes_h5md = world.from_root(inputs.parameters.writes_h5md);
  settle_seeds(request, world.from_root(run.checkpoint.drawn_seed), inputs.parameters);
  bool complete = false;
  world.together([&] { complete = world.is_root() && find_start(run, job); });
  run.is_complete = world.from_root(complete);
  run.start.step = world.from_root(run.start.step);
  return run;
}

void plan_run(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request,
              Preparation& run) {
  Inputs& inputs = run.inputs;
  watchdog.progress("planning the run");
  world.together([&] {
    if (!world.is_root()) return;
    if (!run.start.snapshot) check_start(inputs, job.files.coordinates, Purpose::kRun);
    inputs.parameters.start_digest = start_digest(inputs.state, run.start.snapshot);
    if (!run.start.snapshot) inputs.parameters.start_digest ^= request.random_stream;
    if (const auto& generation = inputs.parameters.velocity_generation)
      inputs.state.velocities =
          generate_velocities(inputs.system, generation->temperature, random_key(inputs.parameters, generation->seed));
  });
  inputs.parameters.start_digest = world.from_root(inputs.parameters.start_digest);
  run.plan = make_shared_plan(world, inputs, job.layout(world), Purpose::kRun, timing_level(request));
  world.together([&] {
    if (run.start.snapshot) upgrade_snapshot(*run.start.snapshot, inputs, run.plan);
  });
  run.start.share(world);
}

}  // namespace tessera
