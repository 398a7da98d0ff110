#include "formats/gromacs/mdp_meaning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/cutoff.hpp"
#include "formats/gromacs/free_energy/mdp_free_energy.hpp"
#include "formats/gromacs/mdp_coupling.hpp"
#include "formats/gromacs/mdp_electric_field.hpp"
#include "formats/gromacs/mdp_inert_keys.hpp"
#include "formats/gromacs/mdp_long_range.hpp"
#include "formats/gromacs/search_path.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr int kLowestGromacsPmeOrder = 3;
constexpr int kMaxPmePoints = 1 << 14;

// The words of a list such as "-DPOSRES -DFC=400", without their flag.
std::vector<std::string_view> flagged_words(const Mdp& mdp, std::string_view name, std::string_view flag) {
  std::vector<std::string_view> words = split_words(mdp.text(name));
  for (std::string_view& word : words) {
    if (!word.starts_with(flag) || word == flag) {
      mdp.fail(name, fmt::format("is not valid; start each entry with {}, and put no blank after that", flag));
    }
    word.remove_prefix(flag.size());
  }
  return words;
}

DispersionCorrection dispersion_correction(const Mdp& mdp) {
  if (mdp.is("DispCorr", "EnerPres") || mdp.is("DispCorr", "AllEnerPres"))
    return DispersionCorrection::kEnergyAndPressure;
  return mdp.is("DispCorr", "Ener") || mdp.is("DispCorr", "AllEner") ? DispersionCorrection::kEnergy
                                                                     : DispersionCorrection::kNone;
}

LjModifier lj_modifier(const Mdp& mdp) {
  std::optional<LjModifier> switched;
  if (mdp.is("vdw-modifier", "Force-switch")) switched = LjModifier::kForceSwitch;
  if (mdp.is("vdw-modifier", "Potential-switch")) switched = LjModifier::kPotentialSwitch;
  if (mdp.is("vdwtype", "Shift") || mdp.is("vdwtype", "Switch")) {
    const LjModifier implied = mdp.is("vdwtype", "Shift") ? LjModifier::kForceSwitch : LjModifier::kPotentialSwitch;
    if (switched.value_or(implied) != implied) mdp.fail("vdwtype", "contradicts vdw-modifier; make it Cut-off");
    return implied;
  }
  return switched.value_or(mdp.is("vdw-modifier", "None") ? LjModifier::kNone : LjModifier::kPotentialShift);
}

// Other keys are compared with it, so its default must not stand in.
double cutoff(const Mdp& mdp, std::string_view name) {
  if (mdp.real(name) <= 0) mdp.fail(name, "is out of range; make it positive");
  return mdp.real(name);
}

void set_lennard_jones(const Mdp& mdp, NonbondedParameters& nonbonded, Messages& messages) {
  nonbonded.lj_cutoff = cutoff(mdp, "rvdw");
  if (nonbonded.lj_cutoff > cutoff(mdp, "rcoulomb")) {
    mdp.fail("rvdw", fmt::format("exceeds rcoulomb = {}; make rcoulomb at least as long", nonbonded.cutoff));
  }
  nonbonded.lj_modifier = lj_modifier(mdp);
  if (nonbonded.lj_modifier == LjModifier::kForceSwitch || nonbonded.lj_modifier == LjModifier::kPotentialSwitch) {
    nonbonded.lj_switch_start = mdp.not_negative("rvdw-switch");
    if (nonbonded.lj_switch_start >= nonbonded.lj_cutoff) mdp.fail("rvdw-switch", "is not below rvdw; shorten it");
  }
  if (nonbonded.lj_modifier == LjModifier::kPotentialSwitch && nonbonded.lj_switch_start == 0) {
    mdp.object(Check::kNonbonded, "rvdw-switch", "weakens the potential at all distances; set it a little below rvdw",
               messages);
  }
  nonbonded.dispersion_correction = dispersion_correction(mdp);
  nonbonded.corrects_repulsion = mdp.is("DispCorr", "AllEner") || mdp.is("DispCorr", "AllEnerPres");
  nonbonded.long_dispersion = long_dispersion(mdp);
}

ReactionField reaction_field(const Mdp& mdp, double cutoff, bool shifts) {
  if (mdp.is("coulombtype", "Cut-off")) return {0, shifts ? 1 / cutoff : 0};
  const double outside = mdp.not_negative("epsilon-rf");
  const double contrast = outside == 0 ? 0 : mdp.real("epsilon-r") / outside;
  const double k = (1 - contrast) / ((2 + contrast) * cutoff * cutoff * cutoff);
  return {k, 1 / cutoff + k * cutoff * cutoff};
}

void check_screening(const Mdp& mdp, Messages& messages) {
  const double inside = mdp.real("epsilon-r");
  const double outside = mdp.real("epsilon-rf");
  if (inside == 0 && !mdp.is("coulombtype", "Cut-off")) {
    mdp.object(Check::kNonbonded, "epsilon-r", "means infinity, which turns all charges off; vacuum is 1", messages);
  } else if (mdp.is("coulombtype", "Reaction-Field") && outside > 0 && outside <= inside) {
    mdp.object(Check::kNonbonded, "epsilon-rf",
               fmt::format("screens nothing, since epsilon-r is {}; give the solvent's permittivity, or 0 for infinity",
                           inside),
               messages);
  }
}

void set_electrostatics(const Mdp& mdp, NonbondedParameters& nonbonded) {
  const double permittivity = mdp.not_negative("epsilon-r");  // 0 stands for infinity
  nonbonded.coulomb_constant = permittivity == 0 ? 0 : kCoulombConstant / permittivity;
  nonbonded.shift_coulomb = !mdp.is("coulomb-modifier", "None");
  if (has_ewald_sum(mdp)) {
    const double tolerance = mdp.positive("ewald-rtol");
    if (tolerance >= 1) mdp.fail("ewald-rtol", "is out of range; make it less than 1");
    nonbonded.ewald_beta = inverse_erfc(tolerance) / nonbonded.cutoff;
  } else {
    nonbonded.electrostatics = Electrostatics::kReactionField;
    nonbonded.reaction_field = reaction_field(mdp, nonbonded.cutoff, nonbonded.shift_coulomb);
  }
}

void set_cutoff(const Mdp& mdp, const Box& box, NonbondedParameters& nonbonded) {
  nonbonded.cutoff = cutoff(mdp, "rcoulomb");
  nonbonded.cutoff_given_at = mdp.where("rcoulomb");
  if (const double limit = box.shortest_lattice_vector() / 2; nonbonded.cutoff >= limit) {
    mdp.fail("rcoulomb", cutoff_too_long(limit, "nm"));
  }
}

PmeParameters pme_parameters(const Mdp& mdp) {
  PmeParameters pme;
  pme.order = std::max(kMinPmeOrder, mdp.integer_between("pme-order", kLowestGromacsPmeOrder, kMaxPmeOrder));
  constexpr std::array kPointKeys{"fourier-nx", "fourier-ny", "fourier-nz"};
  for (int axis = 0; axis < 3; ++axis) pme.points[axis] = mdp.integer_between(kPointKeys[axis], 0, kMaxPmePoints);
  const bool needs_spacing = std::min({pme.points.x, pme.points.y, pme.points.z}) == 0;
  if (needs_spacing) pme.spacing = mdp.positive("fourierspacing");
  pme.grid_given_at = mdp.where(needs_spacing ? "fourierspacing" : "fourier-nx");
  return pme;
}

// A plain Ewald sum stands for a mesh whose error is lost beside that of the cut-off.
void set_mesh(const Mdp& mdp, const Box& box, RunParameters& run) {
  constexpr double kNegligibleSpacingTimesBeta = 0.2;
  if (has_ewald_sum(mdp) || mdp.is("vdwtype", "PME")) run.pme = pme_parameters(mdp);
  if (mdp.is("coulombtype", "Ewald") && run.nonbonded.ewald_beta > 0)
    run.pme = {kMaxPmeOrder, kNegligibleSpacingTimesBeta / run.nonbonded.ewald_beta, {}, mdp.where("coulombtype")};
  run.nonbonded.corrects_for_slab = corrects_for_slab(mdp, box);
}

// Empty for a negative value, which turns the bound off in GROMACS.
std::optional<double> tolerance(const Mdp& mdp, std::string_view name) {
  if (mdp.real(name) == 0) mdp.fail(name, "cannot be met; make it positive, or -1");
  return mdp.real(name) > 0 ? std::optional(mdp.real(name)) : std::nullopt;
}

ListTolerances list_tolerances(const Mdp& mdp, const Box& box) {
  ListTolerances list;
  if (const auto drift = tolerance(mdp, "verlet-buffer-tolerance")) {
    list.drift = *drift;
    list.pressure = tolerance(mdp, "verlet-buffer-pressure-tolerance").value_or(list.pressure);
  } else {
    list.min_radius = mdp.not_negative("rlist");
    if (list.min_radius > box.shortest_lattice_vector()) mdp.fail("rlist", "is longer than the box; shorten it");
  }
  return list;
}

CompressedOutput compressed_output(const Mdp& mdp, IndexGroups& groups) {
  CompressedOutput output{.atoms = {}, .precision = mdp.positive("compressed-x-precision")};
  if (mdp.is_given("compressed-x-grps")) groups.select(named_groups(mdp, "compressed-x-grps"), output);
  return output;
}

void add_start(const Mdp& mdp, RunParameters& run, Messages& messages) {
  run.constrain_start = mdp.is("continuation", "no");
  if (!mdp.is("gen-vel", "yes")) return;
  run.velocity_generation = VelocityGeneration{mdp.not_negative("gen-temp"), mdp.seed("gen-seed")};
  if (mdp.is("continuation", "yes")) {
    mdp.object(Check::kContinuation, "gen-vel",
               "discards the velocities that continuation = yes goes on from; make one of them no", messages);
  }
}

int mesh_interval(const Mdp& mdp) {
  if (!mdp.is("mts", "yes")) return 1;
  if (stepping(mdp) != Stepping::kLeapFrog) mdp.fail("mts", "needs integrator = md or sd");
  return mdp.integer_between("mts-level2-factor", 1, 100);
}

void add_dynamics(const Mdp& mdp, IndexGroups& groups, RunParameters& run, Messages& messages) {
  run.stepping = stepping(mdp);
  mdp.faults().attempt(
      [&] { run.first_step = mdp.count("init-step"); }, [&] { run.time_at_step_zero = mdp.real("tinit"); },
      [&] { run.time_step = mdp.positive("dt"); }, [&] { run.thermostat = thermostat(mdp, groups, messages); },
      [&] { run.mesh_interval = mesh_interval(mdp); }, [&] { run.barostat = barostat(mdp, run.thermostat, messages); },
      [&] { run.motion_removal = motion_removal(mdp, groups, messages); }, [&] { add_start(mdp, run, messages); });
}

MinimisationParameters minimisation(const Mdp& mdp) {
  return {.kind = mdp.is("integrator", "steep") ? MinimiserKind::kSteepestDescent
                  : mdp.is("integrator", "cg")  ? MinimiserKind::kConjugateGradient
                                                : MinimiserKind::kLBfgs,
          .first_move = mdp.positive("emstep"),
          .max_force = mdp.not_negative("emtol")};
}

// As in grompp, a negative value means the default.
std::int64_t sampling_interval(const Mdp& mdp, std::int64_t rows) {
  constexpr std::int64_t kUsual = 100;
  const std::int64_t given = mdp.integer("nstcalcenergy");
  const std::int64_t interval = given < 0 ? kUsual : given;
  return rows > 0 ? std::min(interval, rows) : interval;
}

// Without a thermostat, tc-grps only names the temperatures of the energy file, and nothing about it is a fault.
std::optional<AtomGroups> uncoupled_groups(const Mdp& mdp, IndexGroups& groups, Messages& messages) {
  if (!mdp.is_given("tc-grps")) return std::nullopt;
  const Messages before = messages;
  std::optional<AtomGroups> found;
  try {
    found = groups.partition(named_groups(mdp, "tc-grps"), Leftovers::kFormRestGroup);
  } catch (const InputError&) {
    found.reset();
  }
  messages = before;
  return found;
}

void add_output(const Mdp& mdp, IndexGroups& groups, RunParameters& run) {
  run.output = {.energy = mdp.count("nstenergy"),
                .log = mdp.count("nstlog"),
                .positions = mdp.count("nstxout"),
                .velocities = mdp.count("nstvout"),
                .forces = mdp.count("nstfout"),
                .compressed_positions = mdp.count("nstxout-compressed")};
  run.output.samples = sampling_interval(mdp, run.output.energy);
  run.optional_terms.constraint_error = !mdp.is("constraint-algorithm", "SHAKE");
  run.optional_terms.thermostat_friction = mdp.is("print-nose-hoover-chain-variables", "yes");
  if (run.output.compressed_positions > 0) run.compressed = compressed_output(mdp, groups);
}

void add_run(const Mdp& mdp, IndexGroups& groups, RunParameters& run, Messages& messages) {
  if (!minimises(mdp)) add_dynamics(mdp, groups, run, messages);
  mdp.faults().attempt(
      [&] { run.steps = mdp.integer("nsteps") == -1 ? std::nullopt : std::optional(mdp.count("nsteps")); },
      [&] { run.minimisation = minimises(mdp) ? std::optional(minimisation(mdp)) : std::nullopt; },
      [&] { add_output(mdp, groups, run); });
  if (!run.thermostat) run.uncoupled_groups = uncoupled_groups(mdp, groups, messages);
}

// In a run, one group would only repeat the totals.
void add_energy_groups(const Mdp& mdp, IndexGroups& groups, RunParameters& run, Messages& messages) {
  const GroupNames named = named_groups(mdp, "energygrps");
  if (named.names.empty() || mdp.purpose() == Purpose::kSinglePoint) return;
  try {
    AtomGroups partition = groups.partition(named, Leftovers::kFormRestGroup);
    if (partition.names.size() > 1 || mdp.purpose() == Purpose::kFrames) run.energy_groups = std::move(partition);
  } catch (const InputError& error) {
    messages.objections.push_back({Check::kIgnoredInput, error.what()});
  }
}

void add_field(const Mdp& mdp, RunParameters& run) {
  run.electric_field = electric_field(mdp);
  if ((run.electric_field || mdp.is("pull", "yes")) && mdp.purpose() == Purpose::kSinglePoint)
    run.time_at_step_zero = mdp.real("tinit") + static_cast<double>(mdp.count("init-step")) * mdp.real("dt");
}

std::optional<DistanceRestraining> distance_restraining(const Mdp& mdp) {
  if (!mdp.is("disre", "simple")) return std::nullopt;
  return DistanceRestraining{mdp.not_negative("disre-fc"), mdp.is("disre-weighting", "Equal")};
}

bool is_off(const Mdp& mdp, std::string_view name) { return !mdp.is_given(name) || mdp.is(name, "no"); }

}  // namespace

TopologyOptions topology_options(const Mdp& mdp) {
  PreprocessorOptions preprocessor;
  for (const std::string_view macro : flagged_words(mdp, "define", "-D")) {
    preprocessor.macros[std::string(before('=', macro))] = after('=', macro);
  }
  preprocessor.macros_given_at = mdp.where("define");
  for (const std::string_view folder : flagged_words(mdp, "include", "-I")) preprocessor.folders.emplace_back(folder);
  for (const std::filesystem::path& folder : gromacs_library_folders()) preprocessor.folders.push_back(folder);
  return {.preprocessor = preprocessor,
          .wall_types = wall_types(mdp),
          .molecules = {.constrain_hydrogen_bonds = mdp.is("constraints", "h-bonds"),
                        .constrain_all_bonds = mdp.is("constraints", "all-bonds"),
                        .pass_over_distance_restraints = is_off(mdp, "disre"),
                        .pass_over_orientation_restraints = is_off(mdp, "orire"),
                        .perturbs = perturbs(mdp),
                        .coupling = molecule_coupling(mdp)}};
}

RunParameters run_parameters(const Mdp& mdp, const Box& box, IndexGroups& groups, Messages& messages) {
  RunParameters run;
  if (!mdp.is_given("coulombtype")) mdp.warn("coulombtype", "is crude; most systems need PME", messages);
  mdp.faults().attempt(
      [&] { run.walls = walls(mdp, box); }, [&] { set_cutoff(mdp, run.periodic_cell(box), run.nonbonded); },
      [&] { set_electrostatics(mdp, run.nonbonded); }, [&] { check_screening(mdp, messages); },
      [&] { set_lennard_jones(mdp, run.nonbonded, messages); }, [&] { set_mesh(mdp, box, run); },
      [&] { run.list = list_tolerances(mdp, run.periodic_cell(box)); }, [&] { add_field(mdp, run); },
      [&] { run.distance_restraining = distance_restraining(mdp); },
      [&] { run.free_energy = free_energy_parameters(mdp); }, [&] { add_energy_groups(mdp, groups, run, messages); });
  check_forgotten_switches(mdp, messages);
  if (mdp.purpose() == Purpose::kRun) add_run(mdp, groups, run, messages);
  run.optional_terms.box_of_frames = !mdp.is("pcoupl", "no") && !minimises(mdp);
  return run;
}

}  // namespace tessera
