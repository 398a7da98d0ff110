#include "engine/planning/plan.hpp"

#include <fmt/core.h>

#include "engine/planning/density.hpp"
#include "engine/planning/far_interactions.hpp"
#include "engine/planning/geometry.hpp"
#include "engine/planning/list_schedule.hpp"
#include "engine/planning/list_temperature.hpp"
#include "engine/planning/mesh_choice.hpp"
#include "engine/planning/starting_state.hpp"
#include "engine/planning/vacuum_box.hpp"
#include "model/connectivity.hpp"
#include "physics/mesh_levels.hpp"

namespace tessera {
namespace {

// Covers the rounding of single-precision distances.
constexpr double kDistanceMargin = 1e-4;

// In cut-offs, but no more than a vacuum has to spare. A minimiser searches whenever its atoms have used it up.
constexpr double kMinimisersBuffer = 0.12;
constexpr double kMinimisersLargestBuffer = 2;

Box enclose_vacuum(const Inputs& inputs, Plan& plan) {
  NonbondedParameters& nonbonded = plan.pairs.parameters;
  nonbonded.cutoff = std::min(nonbonded.cutoff, kLargestVacuumEdge<double>);
  nonbonded.lj_cutoff = std::min(nonbonded.lj_cutoff, nonbonded.cutoff);
  return vacuum_box(inputs.system, inputs.state.positions);
}

// Scaling a network atom by atom and constraining it again has no known Jacobian.
void check_volume_moves(const Inputs& inputs) {
  if (!inputs.parameters.barostat || inputs.parameters.barostat->kind != Barostat::kMonteCarlo) return;
  for (const MoleculeType& type : inputs.system.molecule_types) {
    if (networks(type).empty()) continue;
    throw InputError(type.defined_at,
                     fmt::format("{} has frozen atoms, or more than {} that constraints connect, and the Monte Carlo "
                                 "barostat cannot move those; use barostat = 1 with baro_stochastic = 1",
                                 type.name, kMaxFragmentAtoms));
  }
}

void plan_extra_pair_term(const Inputs& inputs, const Box& cell, Plan& plan) {
  PairSetup& pairs = plan.pairs;
  if (const std::optional<LongDispersion>& dispersion = pairs.parameters.long_dispersion) {
    plan.dispersion_mesh = choose_dispersion_mesh(inputs.parameters, cell);
    plan.dispersion_components = dispersion_components(inputs.system, *dispersion);
    pairs.extra = PairExtra::kMeshDispersion;
    pairs.extra_coefficients = summed_table(plan.dispersion_components, inputs.system.lj.types);
    pairs.smooth_dispersion = plan.dispersion_mesh->dispersion.value().potential();
  } else if (!inputs.system.lj.c4.empty()) {
    pairs.extra = PairExtra::kInducedDipole;
    pairs.extra_coefficients = inputs.system.lj.c4;
  }
}

Calendar make_calendar(const RunParameters& parameters, const ListSchedule& list) {
  const bool langevin = parameters.thermostat && parameters.thermostat->kind == Thermostat::kLangevin;
  const NonbondedParameters& nonbonded = parameters.nonbonded;
  const bool has_mesh = nonbonded.electrostatics == Electrostatics::kPme || nonbonded.long_dispersion;
  return {.first_step = parameters.first_step,
          .search_interval = list.search_interval,
          .prune_interval = list.prune_interval,
          .mesh_interval = has_mesh ? parameters.mesh_interval : 1,
          .thermostat_interval = parameters.thermostat && !langevin ? parameters.thermostat->interval : 0,
          .barostat_interval = parameters.barostat ? parameters.barostat->interval : 0,
          .motion_interval = parameters.motion_removal ? parameters.motion_removal->interval : 0,
          .langevin_interval = langevin ? parameters.thermostat->interval : 0,
          .barostat = parameters.barostat ? std::optional(parameters.barostat->kind) : std::nullopt};
}

ListSchedule choose_lists(const Inputs& inputs, const Plan& plan) {
  const double cutoff = plan.pairs.parameters.cutoff;
  if (inputs.parameters.minimisation)
    return {{cutoff, cutoff + std::min(kMinimisersBuffer * cutoff, kMinimisersLargestBuffer)}};
  if (plan.purpose != Purpose::kRun) return {{cutoff, cutoff}};
  return choose_list_schedule(inputs.system, inputs.parameters, plan.pairs,
                              {plan.domains.box, plan.domains.density, plan.temperature, plan.domains.grid.size()});
}

void arrange_for(const ListSchedule& list, const RunParameters& parameters, Plan& plan) {
  plan.radii = {list.radii.inner + kDistanceMargin, list.radii.outer + kDistanceMargin};
  plan.calendar = make_calendar(parameters, list);
  DomainLayout& domains = plan.domains;
  domains.cell_box = domains.box;
  domains.list_radius = std::max(plan.radii.outer, plan.bonded_reach);
}

void lay_out_ranks(const State& state, const RankLayout& request, Plan& plan) {
  DomainLayout& domains = plan.domains;
  const Workload workload = workload_of(plan, state);
  const LayoutChoice choice = choose_layout(workload, request);
  domains.grid = choice.grid;
  domains.slices = Slices(choice.grid);
  plan.pme = choice.pme;
  plan.forecast = forecast(workload, choice, request, {});
  plan.forecast_without_gin =
      request.nodes > 1 ? forecast(workload, choice, request, Links{}.without_gin()) : plan.forecast;
  if (plan.mesh) {
    plan.mesh->on_own_rank = plan.has_pme_rank();
    plan.mesh->is_shared = request.ranks > 1;
    if (plan.mesh->coarse_level)
      plan.mesh->coarse_level->fits_32_bits = waves_fit_32_bits(domains.atom_count, request.ranks);
  }
  if (!plan.mesh && request.pme_rank == true)
    plan.notes.emplace_back("--pme-ranks 1 is taken as 0, since there is no PME");
}

}  // namespace

// The buffer is about three standard deviations of free flight, and no atom of any run goes eight.
double Plan::stray_distance() const { return domains.overhang + 2.7 * (radii.outer - pairs.parameters.cutoff) + 0.05; }

Workload workload_of(const Plan& plan, const State& state) {
  const DomainLayout& domains = plan.domains;
  return {domains.box,
          occupied_heights(domains.box, state.positions),
          static_cast<double>(domains.atom_count),
          domains.density,
          plan.pairs.parameters.cutoff,
          plan.mesh};
}

Plan make_plan(const Inputs& inputs, const RankLayout& layout, Purpose purpose, TimingLevel timing) {
  const RunParameters& parameters = inputs.parameters;
  check_volume_moves(inputs);
  Plan plan;
  plan.purpose = purpose;
  // The log's advice needs timings.
  plan.timing = layout.ranks > 1 ? std::max(timing, TimingLevel::kSketch) : timing;

  const NonbondedParameters& nonbonded = plan.pairs.parameters = parameters.nonbonded;
  const Box cell = parameters.periodic_cell(inputs.state.box);
  plan.cell_factor = parameters.cell_factor();
  const Box box = nonbonded.electrostatics == Electrostatics::kVacuum ? enclose_vacuum(inputs, plan) : cell.reduced();
  plan_extra_pair_term(inputs, cell, plan);
  if (nonbonded.electrostatics == Electrostatics::kPme)
    plan.mesh = choose_mesh(inputs.system, parameters, cell, layout);
  plan.pairs.smooth_potential = plan.mesh ? plan.mesh->splitting.potential()
                                          : std::vector{nonbonded.reaction_field.c, -nonbonded.reaction_field.k};
  const StartingState start(inputs, box, false);
  const auto system = std::make_shared<System>(inputs.system);
  plan.bonded_reach = separate_far_interactions(*system, nonbonded, box, start->positions);
  plan.system_by_reach = system;

  plan.domains.box = box;
  plan.domains.overhang = bundle_radius(inputs.system, *start, box);
  plan.domains.density = local_density(box, start->positions);
  plan.domains.atom_count = inputs.system.atom_count();
  lay_out_ranks(*start, layout, plan);
  // dH/dlambda needs the mesh's potential on the ranks that have the atoms.
  if (parameters.free_energy && plan.pme == PmePlacement::kRankGetsAtoms) plan.pme = PmePlacement::kRankGetsPatches;

  plan.temperature = highest_temperature(inputs);
  arrange_for(choose_lists(inputs, plan), parameters, plan);
  return plan;
}

Plan refit_plan(const Inputs& inputs, Plan plan, const Box& box) {
  // A box that shrinks closes its gaps first.
  DomainLayout& domains = plan.domains;
  domains.density =
      std::max(domains.density * std::min(1.0, domains.box.volume() / box.volume()), domains.atom_count / box.volume());
  domains.box = box;
  arrange_for(choose_lists(inputs, plan), inputs.parameters, plan);
  return plan;
}

}  // namespace tessera
