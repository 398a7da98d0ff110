#include "tests/engine/harness.hpp"

#include <algorithm>

#include "comm/gpu_assignment.hpp"
#include "comm/mpi_session.hpp"
#include "core/random.hpp"
#include "engine/integration/initial_velocities.hpp"

namespace tessera {
namespace {

const World* world = nullptr;

Inputs one_molecule_type(int atoms, int copies) {
  Inputs inputs;
  MoleculeType& molecule = inputs.system.molecule_types.emplace_back();
  molecule.atoms.resize(atoms, {"X", "X", 1, 0, 0, 12});
  molecule.exclusions.resize(atoms);
  inputs.system.blocks = {{0, copies}};
  inputs.system.lj = {2, {{}, {}, {}, {2.49e-3, 2.435e-6}}};
  NonbondedParameters& nonbonded = inputs.parameters.nonbonded;
  nonbonded.cutoff = nonbonded.lj_cutoff = 0.9;
  nonbonded.ewald_beta = 3.47;
  return inputs;
}

}  // namespace

Experiment::Experiment(DeviceChoice device, Inputs inputs, Plan plan)
    : inputs_(std::move(inputs)),
      plan_(std::move(plan)),
      hardware_(*world, {device, TransportChoice::kMpi}),
      simulation_(hardware_.make_simulation(inputs_, plan_)) {}

Experiment::Experiment(DeviceChoice device, Inputs inputs, Purpose purpose)
    : inputs_(std::move(inputs)),
      plan_(make_plan(inputs_, {}, purpose)),
      hardware_(*world, {device, TransportChoice::kMpi}),
      simulation_(hardware_.make_simulation(inputs_, plan_)) {}

Measurement Experiment::evaluate() { return simulation_->evaluate({.forces = true}).value(); }

std::vector<EnergyRow> Experiment::sample(int samples, int stride) {
  const Thermodynamics thermodynamics(inputs_);
  std::vector<EnergyRow> rows;
  simulation_->start_dynamics();
  for (std::int64_t step = stride; std::ssize(rows) < samples; step += stride) {
    simulation_->advance_to(step);
    rows.push_back(thermodynamics.row(step, simulation_->advance_and_measure(false).observables));
  }
  return rows;
}

const World& test_world() { return *world; }

bool has_gpu() { return claim_gpu(*world).has_value(); }

Inputs loose_atoms(std::vector<Vec3d> positions) {
  Inputs inputs = one_molecule_type(static_cast<int>(positions.size()), 1);
  inputs.state = {{{Vec3d{2.6, 0, 0}, Vec3d{0.7, 2.5, 0}, Vec3d{-0.9, 0.6, 2.4}}}, std::move(positions), {}};
  return inputs;
}

Inputs water_box(int molecules_along_edge) {
  constexpr double kSpacing = 0.312;
  const int n = molecules_along_edge;
  Inputs inputs = one_molecule_type(3, n * n * n);
  MoleculeType& water = inputs.system.molecule_types[0];
  water.atoms = {{"O", "SOL", 1, 1, -0.834, 16}, {"H1", "SOL", 1, 0, 0.417, 1.008}, {"H2", "SOL", 1, 0, 0.417, 1.008}};
  water.rigid_waters = {{{0, 1, 2}, {0.09572, 0.15139}}};
  water.exclusions = {{1, 2}, {0, 2}, {0, 1}};

  inputs.state.box = {{Vec3d{n * kSpacing, 0, 0}, Vec3d{0, n * kSpacing, 0}, Vec3d{0, 0, n * kSpacing}}};
  for (int i = 0; i < n * n * n; ++i) {
    const Vec3d oxygen = kSpacing * Vec3i{i / (n * n), i / n % n, i % n}.as<double>();
    const Vec3d axis = normalized(random_vector(1, i));
    const Vec3d side = normalized(cross(axis, random_vector(2, i)));
    inputs.state.positions.insert(inputs.state.positions.end(), {oxygen, oxygen + 0.0586 * axis + 0.0757 * side,
                                                                 oxygen + 0.0586 * axis - 0.0757 * side});
  }
  inputs.state.velocities = generate_velocities(inputs.system, 300, 3);
  inputs.parameters.time_step = 0.002;
  NonbondedParameters& nonbonded = inputs.parameters.nonbonded;
  nonbonded.cutoff = nonbonded.lj_cutoff = std::min(0.9, 0.44 * n * kSpacing);
  nonbonded.ewald_beta = 3.12 / nonbonded.cutoff;
  return inputs;
}

Inputs liquid_water(DeviceChoice device, int molecules_along_edge) {
  Inputs inputs = water_box(molecules_along_edge);
  add_bath(inputs, Thermostat::kVelocityRescaling, 0.01, 1);
  Experiment melt(device, inputs, Purpose::kRun);
  melt->start_dynamics();
  melt->advance_to(150);
  inputs.state = melt->state(true);
  inputs.parameters.thermostat.reset();
  inputs.parameters.constrain_start = false;
  return inputs;
}

Inputs ideal_gas(int atoms) {
  std::vector<Vec3d> positions(atoms);
  for (int atom = 0; atom < atoms; ++atom) positions[atom] = random_vector(8, atom);
  Inputs inputs = loose_atoms(positions);
  inputs.state.velocities = generate_velocities(inputs.system, 300, 9);
  inputs.parameters.nonbonded.electrostatics = Electrostatics::kReactionField;
  inputs.parameters.nonbonded.cutoff = inputs.parameters.nonbonded.lj_cutoff = 0.3;
  inputs.parameters.time_step = 0.01;
  return inputs;
}

AtomGroups everything(const Inputs& inputs) {
  return {{"System"}, std::vector<std::uint8_t>(inputs.state.positions.size())};
}

void add_bath(Inputs& inputs, Thermostat kind, double time_constant, int interval) {
  inputs.parameters.thermostat = {kind, everything(inputs), {{300, time_constant, {}}}, interval, 7};
}

void exclude(MoleculeType& molecule, int a, int b) {
  molecule.exclusions[a].insert(std::ranges::lower_bound(molecule.exclusions[a], b), b);
  molecule.exclusions[b].insert(std::ranges::lower_bound(molecule.exclusions[b], a), a);
}

Vec3d random_vector(int seed, int index) {
  RandomStream random(seed, RandomUse::kInitialVelocities, 1, index);
  return {random.normal(), random.normal(), random.normal()};
}

}  // namespace tessera

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const tessera::MpiSession mpi;
  tessera::world = &mpi.world();
  return RUN_ALL_TESTS();
}
