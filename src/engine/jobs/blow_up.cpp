#include "engine/jobs/blow_up.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/forces/plugins/plugin.hpp"
#include "engine/jobs/atom_label.hpp"
#include "engine/jobs/strongest_term.hpp"

namespace tessera {
namespace {

// The size of a force on one atom.
struct AtomForce {
  int atom;
  double force;
};

struct FatalStep {
  std::int64_t step;
  Fault fault;
  State before;  // on the root
  std::vector<AtomForce> plugin_forces;
};

std::string describe_largest_force(const FatalStep& fatal, const Inputs& inputs) {
  const StrongestTerm strongest = find_strongest_term(inputs, fatal.before);
  const auto plugin = std::ranges::max_element(fatal.plugin_forces, {}, &AtomForce::force);
  if (plugin != fatal.plugin_forces.end() && plugin->force > strongest.force) {
    return fmt::format(" The largest force, {:.2g} kJ/mol/nm, is of --plugin {} on {}.", plugin->force,
                       inputs.parameters.plugins[plugin - fatal.plugin_forces.begin()],
                       atom_label(inputs, plugin->atom));
  }
  return describe(strongest, inputs);
}

std::string describe_fastest_atom(const std::vector<Vec3d>& velocities, const Inputs& inputs) {
  const auto fastest = std::ranges::max_element(velocities, {}, [](Vec3d velocity) { return norm2(velocity); });
  if (fastest == velocities.end() || norm2(*fastest) == 0) return "";
  return fmt::format(" The fastest is {}, at {:.3g} nm/ps.",
                     atom_label(inputs, static_cast<int>(fastest - velocities.begin())), norm(*fastest));
}

// Each plugin's, on the root.
std::vector<AtomForce> largest_plugin_forces(Simulation& simulation, const Inputs& inputs) {
  std::vector<AtomForce> largest;
  for (const std::string& plugin : inputs.parameters.plugins) {
    const std::vector<Vec3d> forces =
        simulation.evaluate({.forces = true, .only = {provider_name_of_plugin(plugin)}}).value_or(Measurement{}).forces;
    const auto force = std::ranges::max_element(forces, {}, [](Vec3d f) { return norm2(f); });
    largest.push_back({static_cast<int>(force - forces.begin()), forces.empty() ? 0 : norm(*force)});
  }
  return largest;
}

// Empty if the fault does not come again.
std::optional<FatalStep> repeat_steps(const BlowUp& blow_up, const RunContext& run,
                                      const std::optional<Snapshot>& start, bool sums_energies) {
  constexpr const char* kPhase = "looking for the step that blew up";
  run.watchdog.progress(kPhase);
  const std::unique_ptr<Simulation> simulation = run.hardware.make_simulation(run.inputs, run.plan);
  std::optional<FatalStep> fatal;
  if (!start) fatal = {run.inputs.parameters.first_step, blow_up.fault, run.inputs.state, {}};
  try {
    start ? simulation->resume(*start) : simulation->start_dynamics();
    while (simulation->step() < blow_up.last_good_step) {
      run.watchdog.progress(kPhase, simulation->step());
      const std::int64_t stride_end = next_multiple(simulation->step(), run.plan.calendar.prune_interval);
      simulation->advance_to(std::min(blow_up.last_good_step, stride_end));
    }
    while (simulation->step() <= blow_up.step) {
      run.watchdog.progress(kPhase, simulation->step());
      State state = simulation->state(true);
      fatal = {simulation->step(), blow_up.fault, std::move(state), largest_plugin_forces(*simulation, run.inputs)};
      if (sums_energies) {
        simulation->advance_and_measure(false);
      } else {
        simulation->advance_to(fatal->step + 1);
      }
    }
    return std::nullopt;
  } catch (const BlowUp& again) {
    if (!fatal) throw;
    fatal->fault = again.fault;
    return fatal;
  }
}

}  // namespace

SharedError investigate(const BlowUp& blow_up, const RunContext& run, ResumePoint& point) {
  point.share(run.world);
  // First without the energies: after a failed constraint they are not numbers either, which would hide the cause.
  std::optional<FatalStep> fatal = repeat_steps(blow_up, run, point.snapshot, false);
  if (!fatal) fatal = repeat_steps(blow_up, run, point.snapshot, true);
  if (!fatal) {
    return SharedError(
        fmt::format("between steps {} and {} {}, but that did not come again when the steps were repeated. Suspect the "
                    "hardware, and run tessera doctor; {} goes on from the checkpoint",
                    blow_up.last_good_step, blow_up.step, cause_of(blow_up.fault), run.supervisor.resuming_command()));
  }

  std::string message = fmt::format("the system blew up at step {}: {}.", fatal->step, cause_of(fatal->fault));
  std::string saved;
  if (run.outputs != nullptr) {
    message += describe_largest_force(*fatal, run.inputs);
    message += describe_fastest_atom(fatal->before.velocities, run.inputs);
    saved = "is in " + run.outputs->write_last_good(fatal->step, std::move(fatal->before)).string();
  }
  try {
    run.supervisor.wait_until_written();
  } catch (const SharedError& error) {
    saved = fmt::format("is lost ({})", error.what());
  }
  return SharedError(fmt::format("{} The last good configuration {}. {}", message, saved, BlowUp::kAdvice));
}

}  // namespace tessera
