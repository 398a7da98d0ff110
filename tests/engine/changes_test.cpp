// A simulation can be evaluated and changed while it runs, and others can run beside it.
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

class Changes : public OnEachDevice {
 protected:
  static Inputs coupled_water() {
    Inputs inputs = water_box(5);
    add_bath(inputs, Thermostat::kVelocityRescaling, 0.1, 5);
    inputs.parameters.electric_field = {{FieldComponent{20, 30}, {}, {}}};
    return inputs;
  }

  static State after(Experiment& run, int steps) {
    run->advance_to(run->step() + steps);
    return run->state(true);
  }

  static void expect_same_forces(const Measurement& found, const Measurement& expected) {
    const double potential = expected.observables.potential();
    EXPECT_NEAR(found.observables.potential(), potential, tolerance(1e-9, 1e-5) * std::abs(potential));
    for (std::size_t atom = 0; atom < expected.forces.size(); ++atom)
      ASSERT_LT(norm(found.forces[atom] - expected.forces[atom]), tolerance(1e-5, 0.1)) << atom;
  }
};

TEST_P(Changes, EvaluatingLeavesTheStepsAsTheyWere) {
  Experiment plain(GetParam(), coupled_water(), Purpose::kRun);
  Experiment watched(GetParam(), coupled_water(), Purpose::kRun);
  const int search = static_cast<int>(plain.plan().calendar.search_interval);
  for (const int step : {0, 3, 10, search, search + 1}) {
    watched->advance_to(step);
    const Measurement looked = watched.evaluate();
    if (step != 3) continue;
    const Measurement stepped = watched->advance_and_measure(true);
    EXPECT_EQ(looked.forces, stepped.forces);
    EXPECT_EQ(looked.observables.energies, stepped.observables.energies);
  }
  const State state = after(watched, 6);
  EXPECT_EQ(state.positions, after(plain, search + 7).positions);
}

TEST_P(Changes, SimulationsInOneProcessKeepTheirBits) {
  Inputs other = water_box(6);
  Experiment alone(GetParam(), coupled_water(), Purpose::kRun);
  const State expected = after(alone, 30);
  Experiment first(GetParam(), coupled_water(), Purpose::kRun);
  for (int round = 1; round <= 3; ++round) {
    Experiment second(GetParam(), other, Purpose::kRun);
    second->advance_to(4);
    first->advance_to(10 * round);
    second->advance_to(8);
  }
  EXPECT_EQ(first->state(true).velocities, expected.velocities);
}

TEST_P(Changes, ANewStateIsAsGoodAsAStartThere) {
  Inputs moved = coupled_water();
  moved.state.box = moved.state.box.stretched({1.01, 0.99, 1.06});
  std::rotate(moved.state.positions.begin(), moved.state.positions.begin() + 30, moved.state.positions.end());
  for (Vec3d& position : moved.state.positions) position += Vec3d{-7.1, 0.4, 3.3};
  moved.parameters.time_at_step_zero = 0.04;

  Experiment run(GetParam(), coupled_water(), Purpose::kRun);
  run->advance_to(7);
  run->set_state(moved.state, 0.04);
  Plan plan = make_plan(moved, {}, Purpose::kRun);
  plan.mesh = run.plan().mesh->fitted_to(moved.state.box);
  plan.pairs = run.plan().pairs;
  expect_same_forces(run.evaluate(), Experiment(GetParam(), moved, plan).evaluate());
  EXPECT_LT(norm(run->state(true).velocities.back() - moved.state.velocities.back()), 1e-6);

  // A snapshot holds the change, and the new time.
  const Snapshot snapshot = run->snapshot();
  Experiment resumed(GetParam(), coupled_water(), Purpose::kRun);
  resumed->resume(snapshot);
  EXPECT_EQ(after(resumed, 12).positions, after(run, 12).positions);
}

TEST_P(Changes, NewParametersReachEveryTerm) {
  Inputs weaker = coupled_water();
  for (Atom& atom : weaker.system.molecule_types[0].atoms) atom.charge *= 0.9;
  weaker.system.lj.pairs.back().c6 *= 1.1;
  weaker.parameters.electric_field.reset();
  const Plan plan = make_plan(weaker, {}, Purpose::kRun);

  Experiment run(GetParam(), coupled_water(), Purpose::kRun);
  Inputs there = weaker;
  there.state = after(run, 13);
  run->set_parameters(weaker, plan);
  EXPECT_EQ(run->step(), 13);
  EXPECT_EQ(run->state(true).velocities, there.state.velocities);
  expect_same_forces(run.evaluate(), Experiment(GetParam(), there, plan).evaluate());
  EXPECT_NE(after(run, 10).positions, there.state.positions);
}

RUN_ON_EACH_DEVICE(Changes);

}  // namespace
}  // namespace tessera
