#include "engine/jobs/single_point.hpp"

#include "engine/forces/plugins/gradient_check.hpp"
#include "engine/jobs/deadlines.hpp"
#include "engine/jobs/job_inputs.hpp"
#include "engine/jobs/objections.hpp"
#include "engine/jobs/start_checks.hpp"
#include "engine/jobs/strongest_term.hpp"
#include "engine/output/output_checks.hpp"
#include "engine/output/run_log.hpp"
#include "engine/sharing.hpp"

namespace tessera {

SinglePoint compute_single_point(const World& world, Watchdog& watchdog, const JobRequest& job,
                                 const EnergyRequest& request) {
  watchdog.progress("reading the inputs");
  Inputs inputs = read_job_inputs(world, job, Purpose::kSinglePoint);
  allow_for_set_up(watchdog, inputs);
  world.together([&] {
    if (!world.is_root()) return;
    if (request.forces) check_output_file(*request.forces, inputs.files_read, "--forces");
    enforce_checks(inputs, job.allowed);
    check_start(inputs, job.files.coordinates, Purpose::kSinglePoint);
  });
  const Plan plan = make_shared_plan(world, inputs, job.layout(world), Purpose::kSinglePoint);
  if (world.is_root()) print_warnings(inputs);

  watchdog.progress("setting up the devices");
  const Hardware hardware(world, job.hardware, &watchdog);
  allow_for_steps(watchdog, plan, hardware);
  const std::unique_ptr<Simulation> simulation = hardware.make_simulation(inputs, plan);
  watchdog.progress("computing forces");
  std::optional<Measurement> result = simulation->evaluate({.forces = true});
  if (!result) {
    throw SharedError(job.files.coordinates.string() +
                          ": a force is not finite, since atoms lie on top of each other; move them apart." +
                          (world.is_root() ? describe(find_strongest_term(inputs, inputs.state), inputs) : ""),
                      SharedError::kBadInput);
  }
  std::optional<FreeEnergyResults> free_energy;
  if (inputs.parameters.free_energy) free_energy = FreeEnergyReader(inputs).read(result->observables, 0);
  const PullResults pull = pull_results(inputs, result->observables.recorded);
  if (!request.check_gradient) return {std::move(*result), std::nullopt, free_energy, pull};
  watchdog.progress("checking the gradient");
  return {std::move(*result), check_gradient(world, *simulation, job.plugins), free_energy, pull};
}

}  // namespace tessera
