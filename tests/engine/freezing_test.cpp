// Atoms that stay where they are, along some axes or all.
#include "model/freezing.hpp"
#include "engine/integration/degrees_of_freedom.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

// The first water whole, the second by its oxygen, and the third along z.
Inputs partly_frozen(Inputs inputs) {
  std::vector<std::uint8_t> axes{kAllAxes, kAllAxes, kAllAxes, kAllAxes, 0, 0, 0b100, 0b100, 0b100};
  axes.resize(inputs.state.positions.size());
  freeze_atoms(axes, inputs.system, inputs.state);
  return inputs;
}

class Freezing : public OnEachDevice {};

TEST_P(Freezing, NoCouplingMovesAFrozenAtom) {
  Inputs inputs = partly_frozen(liquid_water(GetParam(), 5));
  EXPECT_EQ(inputs.system.molecule_types.size(), 4);
  add_bath(inputs, Thermostat::kLangevin, 0.1, 1);
  inputs.parameters.motion_removal = {everything(inputs), 5};
  inputs.parameters.barostat = {Barostat::kCellRescaling, {{{1, 1, 1}, 3000, 4.5e-5}}, 1, 5, 11};
  inputs.parameters.barostat->shear_compressibility = {2e-5, 2e-5, 2e-5};
  EXPECT_NEAR(degrees_of_freedom(inputs.system, inputs.parameters).front(), 6 * 122 + 3 + 3 - 3, 1e-9);

  Experiment run(GetParam(), inputs, Purpose::kRun);
  run->start_dynamics();
  run->advance_to(100);
  const State state = run->state(true);
  EXPECT_LT(state.box.volume(), 0.99 * inputs.state.box.volume());
  inputs.system.for_each_atom([&](const Atom& atom, int i) {
    const Vec3d moved = state.positions[i] - inputs.state.positions[i];
    EXPECT_LT(norm(without_axes(moved, ~atom.frozen)), tolerance(1e-12, 1e-6)) << i;
    EXPECT_EQ(without_axes(state.velocities[i], ~atom.frozen), Vec3d{}) << i;
    if (atom.frozen != kAllAxes) {
      EXPECT_GT(norm(moved), 1e-3) << i;
    }
  });
  for (const int oxygen : {3, 6}) {
    EXPECT_NEAR(norm(state.positions[oxygen + 1] - state.positions[oxygen]), 0.09572, 1e-6);
    EXPECT_NEAR(norm(state.positions[oxygen + 1] - state.positions[oxygen + 2]), 0.15139, 1e-6);
  }
}

RUN_ON_EACH_DEVICE(Freezing);

}  // namespace
}  // namespace tessera
