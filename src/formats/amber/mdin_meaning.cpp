#include "formats/amber/mdin_meaning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "formats/amber/mdin_coupling.hpp"
#include "formats/amber/nmr_weights.hpp"
#include "formats/amber/units.hpp"
#include "formats/cutoff.hpp"

namespace tessera::amber {
namespace {

constexpr int kLowestAmberPmeOrder = 3;
constexpr int kMaxPmePoints = 1 << 14;
constexpr int kMaxInterval = std::numeric_limits<int>::max();

bool is_periodic(const Mdin& mdin) { return mdin.is_given("ntb") ? mdin.integer("ntb") > 0 : mdin.integer("igb") == 0; }
bool reads_velocities(const Mdin& mdin) { return mdin.integer("ntx") > 1; }
bool continues(const Mdin& mdin) { return mdin.integer("irest") == 1; }

double ewald_beta(const Mdin& mdin) {
  if (mdin.not_negative("ew_coeff") > 0) return mdin.real("ew_coeff") / kAngstrom;
  const double tail = mdin.positive("dsum_tol") * mdin.real("cut");
  if (tail >= 1) mdin.fail("dsum_tol", "is out of range; make it far less than 1 / cut");
  return inverse_erfc(tail) / (mdin.real("cut") * kAngstrom);
}

NonbondedParameters nonbonded_parameters(const Mdin& mdin, const Prmtop& prmtop, const Box& box) {
  if (prmtop.lj.c4.empty() && mdin.integer("lj1264") == 1)
    mdin.fail("lj1264", "needs 12-6-4 terms, but the prmtop has none in LENNARD_JONES_CCOEF; add them with ParmEd");
  NonbondedParameters nonbonded;
  nonbonded.cutoff = nonbonded.lj_cutoff = mdin.positive("cut") * kAngstrom;
  nonbonded.cutoff_given_at = mdin.where("cut");
  nonbonded.coulomb_constant = prmtop.coulomb_constant / mdin.positive("dielc");
  nonbonded.shift_coulomb = false;
  nonbonded.lj_modifier = LjModifier::kNone;
  nonbonded.dispersion_counts_excluded_pairs = true;
  const bool is_switched = mdin.real("fswitch") > 0;
  if (is_switched) {
    if (mdin.real("fswitch") >= mdin.real("cut")) mdin.fail("fswitch", "is not below cut; lower it");
    nonbonded.lj_modifier = LjModifier::kCharmmForceSwitch;
    nonbonded.lj_switch_start = mdin.real("fswitch") * kAngstrom;
  }
  if (!is_periodic(mdin)) {
    nonbonded.electrostatics = Electrostatics::kVacuum;
    return nonbonded;
  }
  if (const double limit = box == Box{} ? 0 : box.shortest_lattice_vector() / 2;
      limit > 0 && nonbonded.cutoff >= limit) {
    mdin.fail("cut", cutoff_too_long(limit / kAngstrom, "Angstrom"));
  }
  nonbonded.ewald_beta = ewald_beta(mdin);
  if (mdin.integer("vdwmeth") == 1 && !is_switched)
    nonbonded.dispersion_correction = DispersionCorrection::kEnergyAndPressure;
  return nonbonded;
}

PmeParameters pme_parameters(const Mdin& mdin) {
  PmeParameters pme;
  pme.order = std::max(kMinPmeOrder, mdin.between("order", kLowestAmberPmeOrder, kMaxPmeOrder));
  pme.spacing = kAngstrom;
  constexpr std::array kPointKeys{"nfft1", "nfft2", "nfft3"};
  for (int axis = 0; axis < 3; ++axis) pme.points[axis] = mdin.between(kPointKeys[axis], 0, kMaxPmePoints);
  pme.grid_given_at = mdin.where("nfft1");
  return pme;
}

// A sample costs a step with energies, so they are as rare as the averages allow.
std::int64_t sampling_interval(const Mdin& mdin, std::int64_t averages) {
  constexpr std::int64_t kLeastSamples = 10;
  constexpr std::int64_t kLongest = 100;
  if (mdin.integer("ene_avg_sampling") != -1) {
    const int given = mdin.between("ene_avg_sampling", 1, kMaxInterval);
    if (averages % given != 0) mdin.fail("ene_avg_sampling", "does not divide ntave; make it do so, or leave it out");
    return given;
  }
  if (averages == 0) return 0;
  std::int64_t interval = std::clamp<std::int64_t>(averages / kLeastSamples, 1, kLongest);
  while (averages % interval != 0) --interval;
  return interval;
}

AmberOutput amber_output(const Mdin& mdin) {
  const int restarts = mdin.between("ntwr", -kMaxInterval, kMaxInterval);
  AmberOutput output{.restarts = std::abs(restarts),
                     .numbers_restarts = restarts < 0,
                     .velocities_with_positions = mdin.integer("ntwv") < 0,
                     .forces_with_positions = mdin.integer("ntwf") < 0};
  if (mdin.integer("imin") == 1) return output;
  output.energies = std::max<std::int64_t>(mdin.integer("ntwe"), 0);
  output.averages = mdin.between("ntave", 0, kMaxInterval);
  if (mdin.integer("ntp") > 0 && mdin.integer("csurften") > 0)
    output.surfaces = mdin.between("ninterface", 1, kMaxInterval);
  return output;
}

void add_output(const Mdin& mdin, int atoms, RunParameters& run, Messages& messages) {
  const int frames = mdin.between("ntwx", 0, kMaxInterval);
  const auto or_with_frames = [&](std::string_view name) {
    const int interval = mdin.between(name, -1, kMaxInterval);
    return interval < 0 ? frames : interval;
  };
  run.output.log = mdin.between("ntpr", 0, kMaxInterval);
  run.output.energy = std::gcd(run.output.log, std::max<std::int64_t>(mdin.integer("ntwe"), 0));
  run.output.compressed_positions = frames;
  run.amber_output = amber_output(mdin);
  run.output.samples = sampling_interval(mdin, run.amber_output->averages);
  run.wrap_output = mdin.integer("iwrap") == 1;
  run.output.velocities = or_with_frames("ntwv");
  run.output.forces = or_with_frames("ntwf");
  run.compressed.atoms.resize(mdin.between("ntwprt", 0, atoms));
  std::iota(run.compressed.atoms.begin(), run.compressed.atoms.end(), 0);
  if (frames > 0 && mdin.integer("ioutfm") == 0) {
    messages.warn(mdin.where("ioutfm"), "ioutfm = 0 asks for text, but the trajectory is NetCDF; cpptraj converts it");
  }
}

void add_dynamics(const Mdin& mdin, std::size_t atoms, double restart_time, RunParameters& run, Messages& messages) {
  run.steps = static_cast<std::int64_t>(mdin.not_negative("nstlim"));
  if (const std::int64_t attempts = mdin.between("numexchg", 0, std::numeric_limits<int>::max()); attempts > 0) {
    run.exchange = {.interval = mdin.between("nstlim", 1, std::numeric_limits<int>::max()), .from_first_step = true};
    run.steps = attempts * run.exchange->interval;
  }
  run.time_step = mdin.positive("dt");
  run.mesh_interval = mdin.between("nrespa", 1, 100);
  run.time_at_step_zero = continues(mdin) ? restart_time : mdin.real("t");
  run.constrain_start = !continues(mdin);
  if (!reads_velocities(mdin) && mdin.not_negative("tempi") > 0) {
    run.velocity_generation = VelocityGeneration{mdin.real("tempi"), seed(mdin)};
  }
  mdin.attempt([&] {
    run.thermostat = thermostat(mdin, atoms, messages);
    const std::vector<TemperaturePoint> annealing = temperature_schedule(mdin, run);
    if (run.thermostat) run.thermostat->baths.front().annealing = annealing;
  });
  mdin.attempt([&] { run.barostat = barostat(mdin, run, messages); });
  run.motion_removal = motion_removal(mdin, atoms);
  if (run.motion_removal) run.motion_removal->angular = !is_periodic(mdin);
}

// Its clock starts with the run.
std::optional<ElectricField> electric_field(const Mdin& mdin, double starting_time) {
  const Vec3d strength{mdin.real("efx"), mdin.real("efy"), mdin.real("efz")};
  if (strength == Vec3d{}) return std::nullopt;
  ElectricField field{.is_voltage = mdin.integer("efn") == 1, .counts_energy = true};
  if (field.is_voltage && !is_periodic(mdin)) mdin.fail("efn", "needs a box; make it 0 in vacuum");
  const double frequency = 2 * kPi * mdin.real("effreq") / 1000;
  for (int axis = 0; axis < 3; ++axis) {
    field.along[axis] = {.amplitude = strength[axis] * kKilocalorie / (field.is_voltage ? 1 : kAngstrom),
                         .frequency = frequency,
                         .phase = mdin.real("efphase") * kPi / 180 + frequency * starting_time};
  }
  return field;
}

void add_minimisation(const Mdin& mdin, RunParameters& run) {
  constexpr std::array kByNtmin{MinimiserKind::kConjugateGradient, MinimiserKind::kConjugateGradient,
                                MinimiserKind::kSteepestDescent, MinimiserKind::kLBfgs};
  run.steps = static_cast<std::int64_t>(mdin.not_negative("maxcyc"));
  if (run.steps == 1) run.steps = 0;  // AMBER's first cycle only evaluates, which is how users get a single point
  run.minimisation = {
      .kind = kByNtmin[mdin.integer("ntmin")],
      .steepest_steps = mdin.integer("ntmin") == 1 ? static_cast<std::int64_t>(mdin.not_negative("ncyc")) : 0,
      .first_move = mdin.positive("dx0") * kAngstrom,
      .rms_force = mdin.not_negative("drms") * kKilocalorie / kAngstrom};
}

}  // namespace

HydrogenBonds hydrogen_bonds(const Mdin& mdin) {
  const HydrogenBonds bonds{.constrained = mdin.integer("ntc") == 2, .evaluated = mdin.integer("ntf") == 1};
  if (!bonds.constrained && !bonds.evaluated && mdin.purpose() == Purpose::kRun) {
    mdin.fail("ntf", "leaves nothing to hold the hydrogens with ntc = 1; set ntc = 2, or ntf = 1");
  }
  return bonds;
}

State starting_state(const Mdin& mdin, State restart, const std::filesystem::path& restart_path) {
  if (continues(mdin) && !reads_velocities(mdin)) mdin.fail("irest", "needs velocities; set ntx = 5, or irest = 0");
  if (reads_velocities(mdin) && restart.velocities.empty()) {
    mdin.fail(continues(mdin) ? "irest" : "ntx",
              fmt::format("needs velocities, but {} has none; set irest = 0 and ntx = 1", restart_path.string()));
  }
  if (is_periodic(mdin) && restart.box == Box{}) {
    throw InputError(
        mdin.where("ntb"),
        fmt::format("{} has no box; give a restart that has one, or set ntb = 0 for vacuum", restart_path.string()));
  }
  if (!reads_velocities(mdin)) restart.velocities = {};
  if (!is_periodic(mdin)) restart.box = {};
  return restart;
}

RunParameters run_parameters(const Mdin& mdin, const Prmtop& prmtop, const Box& box, double restart_time,
                             Messages& messages) {
  RunParameters run;
  mdin.attempt([&] { run.nonbonded = nonbonded_parameters(mdin, prmtop, box); });
  mdin.attempt([&] { run.pme = pme_parameters(mdin); });
  if (mdin.purpose() == Purpose::kRun) {
    mdin.attempt([&] {
      mdin.integer("imin") == 1 ? add_minimisation(mdin, run)
                                : add_dynamics(mdin, prmtop.atoms.size(), restart_time, run, messages);
    });
    mdin.attempt([&] { add_output(mdin, static_cast<int>(prmtop.atoms.size()), run, messages); });
  }
  const double starting_time = mdin.purpose() == Purpose::kFrames ? restart_time : run.time_at_step_zero;
  mdin.attempt([&] { run.electric_field = electric_field(mdin, starting_time); });
  return run;
}

}  // namespace tessera::amber
