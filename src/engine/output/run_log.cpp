#include "engine/output/run_log.hpp"
#include "engine/output/keys_in_effect.hpp"
#include "engine/output/timing_report.hpp"
#include "engine/version.hpp"

#include <fmt/core.h>

#include <iostream>
#include "physics/mesh_levels.hpp"

namespace tessera {

void print_warnings(const Inputs& inputs) {
  for (const std::string& warning : inputs.warnings) std::cerr << "warning: " << warning << '\n';
}

void RunLog::record(const std::string& line) { append_(line + '\n'); }

void RunLog::announce(const std::string& line) {
  record(line);
  if (label_.empty()) std::cout << line << '\n' << std::flush;
}

void RunLog::describe_inputs(const InputFiles& files, const Inputs& inputs, const Plan& plan) {
  announce(
      fmt::format("Tessera {}: {}, {} atoms", describe_tessera(), inputs.system.title, inputs.system.atom_count()));
  record(fmt::format("\nTopology     {}\nCoordinates  {}\nParameters   {}", files.topology.string(),
                     files.coordinates.string(), files.parameters.string()));
  for (const std::string& line : keys_in_effect(inputs, plan)) record("  " + line);
  record("");
  for (const std::string& note : inputs.notes) record("note: " + note);
  for (const std::string& warning : inputs.warnings) warn(warning);

  const RunParameters& parameters = inputs.parameters;
  for (const std::string& plugin : parameters.plugins) record("Plugin: " + plugin);
  if (const auto& generation = parameters.velocity_generation; generation && generation->seed) {
    record(fmt::format("Seed of the velocities: {}", *generation->seed));
  }
  if (const auto& thermostat = parameters.thermostat; thermostat && thermostat->seed) {
    record(fmt::format("Seed of the thermostat: {}", *thermostat->seed));
  }
  if (const auto& barostat = parameters.barostat; barostat && barostat->seed) {
    record(fmt::format("Seed of the barostat: {}", *barostat->seed));
  }
}

void RunLog::warn(const std::string& warning) {
  warnings_.push_back(warning);
  record("warning: " + warning);
  std::cerr << fmt::format("warning: {}{}{}\n", label_, label_.empty() ? "" : ": ", warning);
}

void RunLog::describe_ranks(const Plan& plan, const Hardware& hardware) {
  announce("Device: " + hardware.description());
  const std::vector<Placement>& ranks = hardware.placements();
  for (const std::string& line : list_placements(ranks)) record("  " + line);
  if (ranks.size() == 1) return;

  constexpr std::array kPmePlace{"", " that each solve a slab of the mesh", " and a PME rank that gets the atoms",
                                 " and a PME rank that gets patches of the mesh",
                                 " that each solve their block of a two-level mesh"};
  const Vec3i grid = plan.domains.grid.shape;
  announce(fmt::format("Ranks: {} x {} x {} domains{}, over {}", grid.x, grid.y, grid.z,
                       kPmePlace.at(static_cast<int>(plan.pme)), hardware.transport_name()));
  if (!hardware.fallback_reason().empty()) announce("note: " + hardware.fallback_reason());
  if (const std::optional<std::string> sharing = describe_sharing(ranks))
    warn(*sharing + "; one rank for each GPU is faster");
  if (hardware.shares_gpus() || !hardware.on_gpu()) return;
  const int nodes = hardware.nodes().count();
  const bool lacks_gin = nodes > 1 && hardware.transport_choice() != TransportChoice::kGin;
  const Forecast& forecast = lacks_gin ? plan.forecast_without_gin : plan.forecast;
  if (forecast.fastest_nodes < nodes) {
    warn(fmt::format("by the cost model, this system would run faster on {} of the {} nodes", forecast.fastest_nodes,
                     nodes));
  } else if (forecast.enough_gpus < count_gpus(ranks)) {
    warn(fmt::format("by the cost model, this system would run about as fast on {} of the {} GPUs",
                     forecast.enough_gpus, count_gpus(ranks)));
  } else if (forecast.fastest_nodes == nodes) {
    announce("note: by the cost model, another such node would make this run slower");
  }
}

void RunLog::describe_profile(const Profile& profile, const Plan& plan, bool with_table) {
  for (const auto& [plugin, microseconds] : profile.host_mode)
    announce(fmt::format("{} in host mode: {:.0f} microseconds a call, with the copies", plugin, microseconds));
  if (with_table) announce('\n' + timing_table(profile, plan.has_pme_rank()));
  if (plan.timing == TimingLevel::kOff) return;
  for (const std::string& line : load_summary(profile, plan.has_pme_rank())) record(line);
}

void RunLog::describe_plan(const Plan& plan, const Hardware& hardware) {
  describe_ranks(plan, hardware);
  for (const std::string& note : plan.notes) record("note: " + note);
  if (const std::optional<MeshSetup>& mesh = plan.mesh) {
    record(
        fmt::format("PME: {} x {} x {} points, order {}, polynomial splitting of degree {}; the estimated force error "
                    "is below that of the settings given",
                    mesh->points.x, mesh->points.y, mesh->points.z, mesh->order, mesh->splitting.weights.size() - 1));
    if (plan.pme == PmePlacement::kTwoLevels) {
      const Vec3i waves = coarse_waves(*mesh);
      record(fmt::format("Coarse level: {} x {} x {} waves, beyond {:.2f} nm", waves.x, waves.y, waves.z,
                         mesh->coarse_level.value().splitting.cutoff));
    }
  }
  if (plan.dispersion_mesh) {
    const MeshSetup mesh = plan.dispersion_mesh->fitted_to(plan.domains.cell_box);
    record(fmt::format("LJ-PME: {} of {} x {} x {} points, order {}, polynomial splitting of degree {}",
                       plan.dispersion_components.size(), mesh.points.x, mesh.points.y, mesh.points.z, mesh.order,
                       mesh.dispersion.value().degree));
  }

  record(fmt::format("Pair list: searched to {:.3f} nm every {} steps, pruned to {:.3f} nm every {}", plan.radii.outer,
                     plan.calendar.search_interval, plan.radii.inner, plan.calendar.prune_interval));
}

// Scripts look for mdrun's word, and take the number after it.
void RunLog::describe_speed(double ns_per_day) {
  constexpr double kHoursPerDay = 24;
  if (ns_per_day > 0)
    record(fmt::format("\nPerformance: {:.3f} ns/day, {:.3f} hours/ns", ns_per_day, kHoursPerDay / ns_per_day));
}

void RunLog::head_minimiser_columns() {
  record(fmt::format("\n{:>12} {:>12} {:>16} {:>16} {:>16}", "step", "force calls", "potential", "largest force",
                     "RMS force"));
}

void RunLog::record(const MinimiserStatus& status) {
  record(fmt::format("{:12} {:12} {:16.9g} {:16.6g} {:16.6g}", status.steps, status.force_calls,
                     status.observables.potential(), status.max_force, status.rms_force));
}

}  // namespace tessera
