// Constraints that connect more atoms than one thread moves.
#include "engine/failures.hpp"
#include "engine/integration/initial_velocities.hpp"
#include "engine/integration/networks/patch_loops.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

using Pairs = std::vector<std::array<int, 2>>;

// Atoms that feel nothing but their constraints, which have the lengths that they start with.
Inputs constrained(const std::vector<Vec3d>& positions, const Pairs& pairs) {
  Inputs inputs = loose_atoms(positions);
  for (const auto& [i, j] : pairs)
    inputs.system.molecule_types[0].constraints.push_back({{i, j}, norm(positions[j] - positions[i])});
  inputs.state.velocities = generate_velocities(inputs.system, 300, 1);
  inputs.parameters.nonbonded.electrostatics = Electrostatics::kReactionField;
  inputs.parameters.nonbonded.cutoff = inputs.parameters.nonbonded.lj_cutoff = 0.2;
  return inputs;
}

// It turns by this angle at each atom, and each atom has a light one on its side. It is many boxes long.
Inputs comb(int length, double turn) {
  std::vector<Vec3d> positions;
  Pairs pairs;
  Vec3d place;
  Vec3d heading{1, 0, 0};
  for (int i = 0; i < length; ++i) {
    const Vec3d side = normalized(cross(heading, random_vector(4, i)));
    positions.insert(positions.end(), {place, place + 0.1 * cross(heading, side)});
    pairs.push_back({2 * i, 2 * i + 1});
    if (i > 0) pairs.push_back({2 * i - 2, 2 * i});
    heading = std::cos(turn) * heading + std::sin(turn) * side;
    place += 0.15 * heading;
  }
  Inputs inputs = constrained(positions, pairs);
  for (int i = 0; i < length; ++i) inputs.system.molecule_types[0].atoms[2 * i + 1].mass = 2;
  inputs.state.velocities = generate_velocities(inputs.system, 300, 1);
  return inputs;
}

// Triangles that share their edges, folded like a paper strip.
Inputs strip_of_triangles(int atoms) {
  std::vector<Vec3d> positions;
  Pairs pairs;
  for (int i = 0; i < atoms; ++i) {
    positions.push_back({0.12 * std::cos(2.0 * i), 0.12 * std::sin(2.0 * i), 0.07 * i});
    for (int other = std::max(0, i - 2); other < i; ++other) pairs.push_back({other, i});
  }
  return constrained(positions, pairs);
}

Inputs ring(int atoms) {
  std::vector<Vec3d> positions;
  Pairs pairs;
  for (int i = 0; i < atoms; ++i) {
    const double angle = 2 * kPi * i / atoms;
    positions.push_back(0.02 * atoms * Vec3d{std::cos(angle), std::sin(angle), 0} + Vec3d{0, 0, 0.08 * (i % 2)});
    pairs.push_back({i, (i + 1) % atoms});
  }
  return constrained(positions, pairs);
}

double largest_error(const Inputs& inputs, const State& state) {
  double largest = 0;
  for (const auto& [atoms, length] : inputs.system.molecule_types[0].constraints) {
    const Vec3d bond = state.box.nearest_image(state.positions[atoms[0]] - state.positions[atoms[1]]);
    largest = std::max(largest, std::abs(norm(bond) / length - 1));
  }
  return largest;
}

class Networks : public OnEachDevice {};

TEST_P(Networks, AnyShapeKeepsItsLengthsEnergyAndMomentum) {
  for (const Inputs& inputs : {comb(3, 1.2), comb(300, 1.2), comb(150, 0.05), strip_of_triangles(150), ring(300)}) {
    SCOPED_TRACE(inputs.state.positions.size());
    Experiment run(GetParam(), inputs, Purpose::kRun);
    const std::vector<EnergyRow> rows = run.sample(2, 30);
    EXPECT_NEAR(rows[1].total.value() / rows[0].total.value(), 1, 1e-3);
    const State state = run->state(true);
    EXPECT_LT(largest_error(inputs, state), tolerance(1e-10, 1e-5));
    Vec3d momentum;
    inputs.system.for_each_atom([&](const Atom& atom, int i) { momentum += atom.mass * state.velocities[i]; });
    EXPECT_LT(norm(momentum), tolerance(1e-6, 0.02));
  }
}

TEST_P(Networks, LangevinGivesEachDegreeOfFreedomItsShare) {
  Inputs inputs = comb(150, 1.2);
  add_bath(inputs, Thermostat::kLangevin, 0.005, 1);
  double temperature = 0;
  for (const EnergyRow& row : Experiment(GetParam(), inputs, Purpose::kRun).sample(60, 10))
    temperature += row.temperature.value() / 60;
  EXPECT_NEAR(temperature, 300, 8);
}

TEST_P(Networks, TheyHoldRightAfterTheBoxHasChanged) {
  Inputs inputs = comb(150, 1.2);
  inputs.parameters.barostat = {Barostat::kWeakCoupling, {{{1, 1, 1}, 1e4, 1e-4}}, 1, 1, 11};
  Experiment run(GetParam(), inputs, Purpose::kRun);
  run->start_dynamics();
  run->advance_to(30);
  const State state = run->state(false);
  EXPECT_LT(state.box.volume(), 0.98 * inputs.state.box.volume());
  EXPECT_LT(largest_error(inputs, state), tolerance(1e-10, 1e-5));
}

TEST_P(Networks, ARingThatCannotCloseIsReported) {
  Inputs inputs = ring(6);
  inputs.system.molecule_types[0].constraints.front().parameters = 0.8;
  Experiment run(GetParam(), inputs, Purpose::kRun);
  try {
    run.sample(1, 1);
    FAIL() << "it ran";
  } catch (const BlowUp& blow_up) {
    EXPECT_EQ(blow_up.fault, Fault::kConstraintFailed);
  }
}

RUN_ON_EACH_DEVICE(Networks);

TEST(NetworkTables, TooManyConstraintsOnOneAtomAreRefused) {
  std::vector<Vec3d> positions(1);
  Pairs pairs;
  for (int arm = 1; arm <= NetworkTables::kMostConstraintsOnAnAtom + 1; ++arm) {
    positions.push_back(0.1 * random_vector(5, arm));
    pairs.push_back({0, arm});
  }
  EXPECT_THROW(NetworkTables(constrained(positions, pairs).system), InputError);
  pairs.pop_back();
  EXPECT_EQ(NetworkTables(constrained(positions, pairs).system).patches.size(), 1);
}

// The CPU's own tolerance is so tight that it always goes on to solve a cut network as a whole.
TEST(NetworkTables, InSinglePrecisionThePatchesAloneMeetTheConstraints) {
  using P = SinglePrecision;
  const Inputs inputs = comb(500, 1.2);
  const NetworkTables tables(inputs.system);
  ASSERT_GT(tables.patches.size(), 4);
  State state = inputs.state;
  std::vector<FreeMove<P, float>> moves;
  for (const int atom : tables.sets.numbers) {
    moves.push_back({to_position<P>(state.box, state.positions[atom]), 0, (0.0005 * state.velocities[atom]).as<float>(),
                     static_cast<float>(1 / tables.masses[moves.size()])});
  }

  const int host = 0;
  const Lattice<P> lattice(state.box);
  std::vector<PaddedVec3<float>> shifts(moves.size());
  std::vector<float> impulses(tables.constraints);
  std::array<int, kFaultCount> faults{};
  const NetworkView<P, float> view{{&host, 0},   tables.links.data(), tables.colour_starts.data(),
                                   moves.data(), shifts.data(),       impulses.data(),
                                   &lattice,     ShakeGoal::kLengths, {faults.data()}};
  HostStream stream;
  for_each_team(stream, static_cast<int>(tables.patches.size()), {TeamShape::kMostThreads, 1 << 15},
                SolvePatches<P, float>{view, tables.patches.data()});

  for (int place = 0; place < tables.sets.size(); ++place)
    state.positions[tables.sets.numbers[place]] += (moves[place].move + shifts[place]).as<double>();
  EXPECT_LT(largest_error(inputs, state), 3e-6);
  EXPECT_EQ(faults, decltype(faults){});
}

}  // namespace
}  // namespace tessera
