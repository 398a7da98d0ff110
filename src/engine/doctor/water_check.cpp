#include "engine/doctor/water_check.hpp"
#include "engine/sharing.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/random.hpp"

namespace tessera {
namespace {

constexpr int kWatersAlongEdge = 16;
constexpr int kWaters = kWatersAlongEdge * kWatersAlongEdge * kWatersAlongEdge;
constexpr int kTrialSteps = 5;

constexpr double kMaxEnergyLoss = 0.02;     // of the kinetic energy gained
constexpr double kMaxForceError = 5e-5;     // relative RMS, as for mixed precision in the validation
constexpr double kMaxEnergyError = 4.5e-3;  // kJ/mol a water: 1e-4 of the liquid's Coulomb energy
constexpr double kMaxKineticError = 1e-3;   // relative

// TIP3P at rest on a grid, at about its real density, turned at random.
Inputs water_box() {
  constexpr double kSpacing = 0.312;
  constexpr WaterGeometry kShape{0.09572, 0.15139};
  Inputs inputs;
  MoleculeType& water = inputs.system.molecule_types.emplace_back();
  water.atoms = {
      {"OW", "SOL", 1, 1, -0.834, 15.9994}, {"HW1", "SOL", 1, 0, 0.417, 1.008}, {"HW2", "SOL", 1, 0, 0.417, 1.008}};
  water.rigid_waters = {{{0, 1, 2}, kShape}};
  water.exclusions = {{1, 2}, {0, 2}, {0, 1}};
  inputs.system.blocks = {{0, kWaters}};
  inputs.system.lj = {2, {{}, {}, {}, {2.49e-3, 2.435e-6}}};

  constexpr int kN = kWatersAlongEdge;
  const double half_span = kShape.hydrogen_hydrogen / 2;
  const double height = std::sqrt(square(kShape.oxygen_hydrogen) - square(half_span));
  State& state = inputs.state;
  for (int axis = 0; axis < 3; ++axis) state.box.vectors[axis][axis] = kN * kSpacing;
  for (int i = 0; i < kWaters; ++i) {
    RandomStream random(1, RandomUse::kInitialVelocities, 0, i);
    const auto direction = [&] { return normalized(Vec3d{random.normal(), random.normal(), random.normal()}); };
    const Vec3d oxygen = kSpacing * Vec3i{i / (kN * kN), i / kN % kN, i % kN}.as<double>();
    const Vec3d axis = direction();
    const Vec3d side = half_span * normalized(cross(axis, direction()));
    state.positions.insert(state.positions.end(),
                           {oxygen, oxygen + height * axis + side, oxygen + height * axis - side});
  }
  state.velocities.resize(state.positions.size());

  inputs.parameters.time_step = 0.001;
  inputs.parameters.constrain_start = false;
  NonbondedParameters& nonbonded = inputs.parameters.nonbonded;
  nonbonded.cutoff = nonbonded.lj_cutoff = 0.9;
  nonbonded.ewald_beta = 3.47;
  return inputs;
}

struct Trial {
  Measurement first;
  Observables last;
};

Trial simulate(const World& world, DeviceChoice device, const Inputs& inputs, const Plan& plan) {
  const Hardware hardware(world, {device});
  const std::unique_ptr<Simulation> simulation = hardware.make_simulation(inputs, plan);
  simulation->start_dynamics();
  Measurement first = simulation->advance_and_measure(true);
  simulation->advance_to(kTrialSteps);
  return {std::move(first), simulation->advance_and_measure(false).observables};
}

double relative_rms(const std::vector<Vec3d>& found, const std::vector<Vec3d>& reference) {
  double errors = 0;
  double total = 0;
  for (std::size_t atom = 0; atom < reference.size(); ++atom) {
    errors += norm2(found.at(atom) - reference[atom]);
    total += norm2(reference[atom]);
  }
  return std::sqrt(errors / total);
}

}  // namespace

std::string check_water(const World& world, bool on_gpu) {
  Inputs inputs = water_box();
  const Plan plan = make_shared_plan(world, inputs, {world.size(), false, {}}, Purpose::kRun);

  std::string report = fmt::format("{} waters", kWaters);
  const auto require = [&](const char* quantity, double error, double limit) {
    error = std::abs(world.from_root(error));
    report += fmt::format("; {} {:.1e}", quantity, error);
    if (error <= limit) return;
    throw SharedError(
        fmt::format("{}, above the limit of {:.1e}; do not trust this build on this hardware", report, limit));
  };

  const Trial cpu = simulate(world, DeviceChoice::kCpu, inputs, plan);
  const double gained = cpu.last.kinetic - cpu.first.observables.kinetic;
  require("energy error on the CPU", (cpu.last.potential() - cpu.first.observables.potential()) / gained + 1,
          kMaxEnergyLoss);
  if (!on_gpu) return report;

  const Trial gpu = simulate(world, DeviceChoice::kGpu, inputs, plan);
  require("GPU against CPU: forces", relative_rms(gpu.first.forces, cpu.first.forces), kMaxForceError);
  require("kJ/mol a water", (gpu.first.observables.potential() - cpu.first.observables.potential()) / kWaters,
          kMaxEnergyError);
  require("kinetic energy", gpu.last.kinetic / cpu.last.kinetic - 1, kMaxKineticError);
  return report;
}

}  // namespace tessera
