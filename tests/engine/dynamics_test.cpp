// Constraints, coupling and the life of a pair list.
#include <iostream>

#include "engine/integration/initial_velocities.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

class Dynamics : public OnEachDevice {};

TEST_P(Dynamics, ConstraintsHoldAndKeepEnergyAndMomentum) {
  Inputs inputs = loose_atoms({{0, 0, 0},
                               {0.1, 0, 0},
                               {-0.03, 0.1, 0},
                               {-0.03, -0.05, 0.09},
                               {-0.03, -0.05, -0.09},
                               {1, 1, 1},
                               {1.14, 1, 1},
                               {1.17, 1.09, 1},
                               {2, 0, 1},
                               {2.06, 0.075, 1},
                               {2.06, -0.075, 1}});
  MoleculeType& molecule = inputs.system.molecule_types[0];
  for (const int hydrogen : {1, 2, 3, 4, 7, 9, 10}) molecule.atoms[hydrogen].mass = 1;
  molecule.constraints = {{{0, 1}, 0.109}, {{0, 2}, 0.109}, {{0, 3}, 0.109}, {{0, 4}, 0.109},
                          {{5, 6}, 0.143}, {{6, 7}, 0.096}, {{5, 7}, 0.195}};
  molecule.rigid_waters = {{{8, 9, 10}, {0.1, 0.16}}};
  inputs.state.velocities = generate_velocities(inputs.system, 300, 1);
  inputs.parameters.nonbonded.electrostatics = Electrostatics::kReactionField;

  Experiment run(GetParam(), inputs, Purpose::kRun);
  const std::vector<EnergyRow> rows = run.sample(2, 500);
  EXPECT_NEAR(rows[1].total.value() / rows[0].total.value(), 1, 1e-3);
  const State state = run->state(true);
  const auto distance = [&](int a, int b) {
    return norm(state.box.nearest_image(state.positions[a] - state.positions[b]));
  };
  const double allowed = tolerance(1e-10, 1e-5);
  for (const auto& [atoms, length] : molecule.constraints)
    EXPECT_NEAR(distance(atoms[0], atoms[1]) / length, 1, allowed);
  EXPECT_NEAR(distance(8, 9) / 0.1, 1, allowed);
  EXPECT_NEAR(distance(9, 10) / 0.16, 1, allowed);
  Vec3d momentum;
  for (std::size_t atom = 0; atom < molecule.atoms.size(); ++atom)
    momentum += molecule.atoms[atom].mass * state.velocities[atom];
  EXPECT_LT(norm(momentum), tolerance(1e-10, 1e-3));
}

TEST_P(Dynamics, AnnealingFollowsItsPoints) {
  Inputs inputs = ideal_gas(20);
  add_bath(inputs, Thermostat::kWeakCoupling, 0.01, 1);
  inputs.parameters.thermostat->baths[0].annealing = {{0, 300}, {20, 100}};
  Experiment run(GetParam(), inputs, Purpose::kRun);
  const std::vector<EnergyRow> rows = run.sample(3, 1001);
  EXPECT_NEAR(rows[0].temperature.value(), 200, 1);
  EXPECT_NEAR(rows[2].temperature.value(), 100, 1);
}

// Small water in which every kind of coupling has work to do.
Inputs squeezed_and_cooled(const Inputs& water, Thermostat thermostat, Barostat barostat) {
  Inputs inputs = water;
  add_bath(inputs, thermostat, 0.4, thermostat == Thermostat::kLangevin ? 1 : 10);
  inputs.parameters.thermostat->baths[0].temperature = 200;
  inputs.parameters.barostat = {barostat, {{{1, 1, 0}, 5000, 4.5e-5}, {{0, 0, 1}, 5000, 4.5e-5}}, 2, 10, 11};
  inputs.parameters.motion_removal = {everything(inputs), 20};
  return inputs;
}

TEST_P(Dynamics, CouplingIsBookedInTheConservedEnergy) {
  const Inputs water = liquid_water(GetParam(), 5);
  for (const auto& [thermostat, barostat] : {std::pair{Thermostat::kVelocityRescaling, Barostat::kCellRescaling},
                                             std::pair{Thermostat::kNoseHoover, Barostat::kParrinelloRahman},
                                             std::pair{Thermostat::kWeakCoupling, Barostat::kMonteCarlo}}) {
    Experiment run(GetParam(), squeezed_and_cooled(water, thermostat, barostat), Purpose::kRun);
    const std::vector<EnergyRow> rows = run.sample(15, 20);
    EXPECT_LT(rows.back().total.value() - rows.front().total.value(), -200);
    EXPECT_LT(rows.back().volume.value(), 0.98 * rows.front().volume.value());
    EXPECT_NEAR(rows.back().conserved.value(), rows.front().conserved.value(), 10);
  }
}

TEST_P(Dynamics, ResumingGivesTheSameBits) {
  const Inputs water = liquid_water(GetParam(), 5);
  for (const auto& [thermostat, barostat] : {std::pair{Thermostat::kVelocityRescaling, Barostat::kCellRescaling},
                                             std::pair{Thermostat::kNoseHoover, Barostat::kParrinelloRahman},
                                             std::pair{Thermostat::kLangevin, Barostat::kMonteCarlo}}) {
    Inputs inputs = squeezed_and_cooled(water, thermostat, barostat);
    // Factors are then pending at every search, and the box outgrows its first plan.
    inputs.parameters.thermostat->interval = inputs.parameters.barostat->interval =
        inputs.parameters.motion_removal->interval = 1;
    inputs.parameters.barostat->time_constant = 0.5;
    Experiment unbroken(GetParam(), inputs, Purpose::kRun);
    unbroken->start_dynamics();
    unbroken->advance_to(203);
    const Snapshot snapshot = unbroken->snapshot();
    EXPECT_GT(snapshot.step, 100);
    EXPECT_NE(snapshot.reals.at("plan_stretch").front(), 1);

    Experiment resumed(GetParam(), inputs, Purpose::kRun);
    resumed->resume(snapshot);
    for (Experiment* run : {&unbroken, &resumed}) (*run)->advance_to(230);
    EXPECT_TRUE(resumed->state(true).positions == unbroken->state(true).positions);
    EXPECT_EQ(resumed->advance_and_measure(false).observables.coupling_work,
              unbroken->advance_and_measure(false).observables.coupling_work);
  }
}

TEST_P(Dynamics, ShearAndAChainAreBookedAndResumeWithTheSameBits) {
  Inputs inputs =
      squeezed_and_cooled(liquid_water(GetParam(), 5), Thermostat::kNoseHoover, Barostat::kParrinelloRahman);
  inputs.parameters.stepping = Stepping::kVerletAveraged;
  inputs.parameters.thermostat->chain_length = 5;
  inputs.parameters.barostat->shear_compressibility = {4.5e-5, 4.5e-5, 4.5e-5};
  inputs.parameters.barostat->shear_pressure = {1500, -1500, 1500};
  Experiment unbroken(GetParam(), inputs, Purpose::kRun);
  const std::vector<EnergyRow> rows = unbroken.sample(12, 20);
  EXPECT_GT(norm(rows.back().observables.box_tilts), 0.1);
  EXPECT_NEAR(rows.back().conserved.value(), rows.front().conserved.value(), 10);

  Experiment resumed(GetParam(), inputs, Purpose::kRun);
  resumed->resume(unbroken->snapshot());
  resumed->advance_to(245);
  EXPECT_FALSE(resumed->whole_step_velocities().empty());
  for (Experiment* run : {&unbroken, &resumed}) (*run)->advance_to(260);
  EXPECT_TRUE(resumed->state(true).positions == unbroken->state(true).positions);
}

TEST_P(Dynamics, AtomsAreFollowedAcrossTheBox) {
  Inputs inputs = ideal_gas(20);
  Experiment run(GetParam(), inputs, Purpose::kRun);
  run->start_dynamics();
  run->advance_to(3000);
  const State state = run->state(false);
  for (int atom = 0; atom < 20; ++atom) {
    EXPECT_LT(norm(state.positions[atom] - inputs.state.positions[atom] - 30.0 * inputs.state.velocities[atom]),
              tolerance(1e-10, 1e-4));
  }
}

TEST_P(Dynamics, RestraintReferencesFollowTheirCentres) {
  Inputs inputs = ideal_gas(20);
  add_bath(inputs, Thermostat::kLangevin, 0.05, 1);
  inputs.parameters.thermostat->baths[0].temperature = 0;
  inputs.parameters.barostat = {Barostat::kWeakCoupling, {{{1, 1, 1}, 3000, 1e-5}}, 1, 5, 11};
  const std::vector<Vec3d>& x = inputs.state.positions;
  const std::array<Vec3d, 3> centres{Vec3d{}, x[1], Vec3d{1, 2, -1}};
  for (int atom = 0; atom < 3; ++atom)
    inputs.system.position_restraints.push_back(
        {.atom = atom, .reference = x[atom], .stiffness = {5e3, 5e3, 5e3}, .centre = centres[atom]});

  Experiment run(GetParam(), inputs, Purpose::kRun);
  run->start_dynamics();
  run->advance_to(1000);
  const State state = run->state(false);
  const double factor = state.box.vectors[0].x / inputs.state.box.vectors[0].x;
  EXPECT_LT(factor, 0.92);
  for (int atom = 0; atom < 3; ++atom)
    EXPECT_LT(norm(state.positions[atom] - (x[atom] + (factor - 1) * centres[atom])), 0.003);
}

TEST_P(Dynamics, AnOldListMissesLessThanHalfABar) {
  Inputs inputs = liquid_water(GetParam(), GetParam() == DeviceChoice::kGpu ? 12 : 6);
  add_bath(inputs, Thermostat::kVelocityRescaling, 0.1, 1000);
  Experiment run(GetParam(), inputs, Purpose::kRun);
  run->start_dynamics();
  const int lists = GetParam() == DeviceChoice::kGpu ? 200 : 3;
  double error = 0;
  for (int list = 1; list <= lists; ++list) {
    run->advance_to(list * run.plan().calendar.search_interval - 1);
    Inputs now = run.inputs();
    now.state = run->state(true);
    Experiment fresh(GetParam(), now, run.plan());
    fresh->start_dynamics();
    error += (run->advance_and_measure(false).observables.virial.trace() -
              fresh->advance_and_measure(false).observables.virial.trace()) /
             lists;
  }
  const double bar = std::abs(2 * error / (3 * inputs.state.box.volume()) * kBarPerEnergyDensity);
  std::cout << "pressure error at the end of a list's life: " << bar << " bar\n";
  EXPECT_LT(bar, 0.5);
}

RUN_ON_EACH_DEVICE(Dynamics);

}  // namespace
}  // namespace tessera
