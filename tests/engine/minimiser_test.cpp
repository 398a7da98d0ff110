#include "engine/minimisation/minimiser.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

constexpr std::array kAllKinds{MinimiserKind::kSteepestDescent, MinimiserKind::kConjugateGradient,
                               MinimiserKind::kLBfgs, MinimiserKind::kBfgs};

class Minimisers : public OnEachDevice {
 protected:
  struct Result {
    MinimiserStatus status;
    State state;
    double first_max_force;
  };

  static Result minimise(Inputs inputs, MinimiserKind kind, double max_force) {
    const MinimisationParameters parameters{.kind = kind, .max_force = max_force};
    inputs.parameters.minimisation = parameters;
    Experiment experiment(GetParam(), inputs, Purpose::kRun);
    const std::unique_ptr<Landscape> landscape = experiment->landscape(std::nullopt);
    Minimiser minimiser(*landscape, parameters, inputs.system.atom_count());
    EXPECT_TRUE(minimiser.start());
    const double first_max_force = minimiser.status().max_force;
    while (!minimiser.status().converged && minimiser.status().steps < 3000 && minimiser.step()) {
    }
    return {minimiser.status(), landscape->state(), first_max_force};
  }

  // A rigid pair whose ends are tethered to points further apart than it is long.
  static Inputs stretched_rod() {
    Inputs inputs = ideal_gas(2);
    inputs.state.positions = {{1, 1, 1}, {1, 1.1, 1}};
    inputs.system.molecule_types[0].atoms[1].mass = 1;
    inputs.system.molecule_types[0].constraints = {{{0, 1}, 0.1}};
    inputs.system.position_restraints = {{0, {0, 0.2, 0.3}, {1e3, 1e3, 1e3}}, {1, {0.5, 0.2, 0.3}, {3e3, 3e3, 3e3}}};
    return inputs;
  }
};

TEST_P(Minimisers, FindAMinimumThatAConstraintHoldsUp) {
  for (const MinimiserKind kind : kAllKinds) {
    const Result result = minimise(stretched_rod(), kind, 0.01);
    EXPECT_TRUE(result.status.converged);
    EXPECT_LT(norm(result.state.positions[0] - Vec3d{0.3, 0.2, 0.3}), 2e-5);
    EXPECT_LT(norm(result.state.positions[1] - Vec3d{0.4, 0.2, 0.3}), 2e-5);
    EXPECT_NEAR(result.status.observables.potential(), 60, 1e-3);
  }
}

TEST_P(Minimisers, StopWithoutClaimingWhatCannotBeReached) {
  for (const MinimiserKind kind : kAllKinds) {
    Inputs inputs = stretched_rod();
    inputs.system.position_restraints[1].reference = {0.5, 0.37, 0.11};
    const Result result = minimise(inputs, kind, 1e-30);
    EXPECT_FALSE(result.status.converged);
    EXPECT_LT(result.status.steps, 3000);
    EXPECT_LT(result.status.max_force, 0.01);
  }
}

TEST_P(Minimisers, SeparateOverlappingWaters) {
  Inputs inputs = water_box(5);
  std::vector<Vec3d>& x = inputs.state.positions;
  const Vec3d shift = x[30] + Vec3d{0.011, 0.01, 0.01} - x[0];
  for (int atom = 0; atom < 3; ++atom) x[atom] += shift;

  for (const MinimiserKind kind : kAllKinds) {
    const Result result = minimise(inputs, kind, 500);
    EXPECT_GT(result.first_max_force, 1e18);
    EXPECT_TRUE(result.status.converged);
    EXPECT_LT(result.status.max_force, 500);
    EXPECT_LT(result.status.observables.potential(), 0);
    EXPECT_NEAR(norm(result.state.positions[1] - result.state.positions[0]) / 0.09572, 1, tolerance(1e-10, 1e-5));

    Inputs after = inputs;
    after.state = result.state;
    EXPECT_NEAR(Experiment(GetParam(), after, Purpose::kSinglePoint).evaluate().observables.potential(),
                result.status.observables.potential(), tolerance(1e-5, 0.05));
  }
}

RUN_ON_EACH_DEVICE(Minimisers);

}  // namespace
}  // namespace tessera
