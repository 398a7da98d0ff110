// The pair list, the pair kernels and the mesh against sums that are written out in full.
#include <algorithm>
#include <complex>

#include "engine/planning/mesh_choice.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

using Forces = std::vector<Vec3d>;

double relative_error(const Forces& forces, const Forces& exact) {
  double error = 0;
  double size = 0;
  for (std::size_t atom = 0; atom < exact.size(); ++atom) {
    error += norm2(forces[atom] - exact[atom]);
    size += norm2(exact[atom]);
  }
  return std::sqrt(error / size);
}

template <class Visit>
void for_each_cell(int reach, Visit visit) {
  const int n = 2 * reach + 1;
  for (int i = 0; i < n * n * n; ++i) visit(Vec3i{i / (n * n) - reach, i / n % n - reach, i % n - reach}.as<double>());
}

// For one molecule. force(i, j, r) is over r, and is called for every image of every other atom within `range`.
template <class Force>
Forces sum_over_images(const Inputs& inputs, double range, Force force) {
  const Box box = inputs.state.box.reduced();
  const std::vector<Vec3d>& x = inputs.state.positions;
  Forces forces(x.size());
  for (int i = 0; i < std::ssize(x); ++i) {
    for (int j = 0; j < std::ssize(x); ++j) {
      const Vec3d nearest = box.nearest_image(x[i] - x[j]);
      for_each_cell(2, [&](Vec3d cell) {
        const Vec3d d = nearest + box.to_cartesian(cell);
        if (i != j && norm2(d) < square(range)) forces[i] += force(i, j, norm(d)) * d;
      });
    }
  }
  return forces;
}

Forces ewald_sum(const Inputs& inputs) {
  constexpr double kBeta = 2.2;
  const std::vector<Atom>& atoms = inputs.system.molecule_types[0].atoms;
  const std::vector<Vec3d>& x = inputs.state.positions;
  Forces forces = sum_over_images(inputs, 2.5, [&](int i, int j, double r) {
    const double gaussian = 2 * kBeta * std::numbers::inv_sqrtpi * std::exp(-square(kBeta * r));
    return kCoulombConstant * atoms[i].charge * atoms[j].charge * (std::erfc(kBeta * r) / r + gaussian) / (r * r);
  });

  const Box box = inputs.state.box.reduced();
  for_each_cell(10, [&](Vec3d m) {
    const Vec3d k = 2 * kPi * (m.x * box.reciprocal(0) + m.y * box.reciprocal(1) + m.z * box.reciprocal(2));
    if (norm2(k) == 0) return;
    std::complex<double> structure = 0;
    for (std::size_t j = 0; j < x.size(); ++j) structure += atoms[j].charge * std::polar(1.0, -dot(k, x[j]));
    const double weight =
        4 * kPi * kCoulombConstant / box.volume() * std::exp(-norm2(k) / square(2 * kBeta)) / norm2(k);
    for (std::size_t i = 0; i < x.size(); ++i)
      forces[i] += weight * atoms[i].charge * (std::polar(1.0, dot(k, x[i])) * structure).imag() * k;
  });
  return forces;
}

// Atoms on a shaken grid that fills `share` of the box along z.
Inputs scattered(const Box& box, int along_edge, double share = 1) {
  const int n = along_edge;
  const Box cell = box.reduced();
  std::vector<Vec3d> positions;
  for (int i = 0; i < n * n * n; ++i) {
    const Vec3d at = 1.0 / n * (Vec3i{i / (n * n), i / n % n, i % n}.as<double>() + 0.1 * random_vector(5, i));
    positions.push_back(cell.to_cartesian({at.x, at.y, share * at.z}));
  }
  Inputs inputs = loose_atoms(positions);
  inputs.state.box = box;
  return inputs;
}

const Box kSkewed{{Vec3d{2.6, 0, 0}, Vec3d{0.7, 2.5, 0}, Vec3d{-0.9, 0.6, 2.4}}};

class Nonbonded : public OnEachDevice {
 protected:
  static void check_lennard_jones(Inputs inputs, int types) {
    MoleculeType& molecule = inputs.system.molecule_types[0];
    const int count = static_cast<int>(molecule.atoms.size());
    inputs.system.lj = {types, {}};
    // Nearly flat, so that one pair missed at the cut-off shows.
    for (int i = 0; i < types; ++i)
      for (int j = 0; j < types; ++j) inputs.system.lj.pairs.push_back({i * j * 1e-2 / square(types), 0});
    for (int atom = 0; atom < count; ++atom) molecule.atoms[atom].lj_type = atom % 3 == 0 ? 0 : atom * 7 % types;
    for (int atom = 0; atom + 9 < count; atom += 2) exclude(molecule, atom, atom + 1 + atom % 9);

    const Forces exact = sum_over_images(inputs, 0.9, [&](int i, int j, double r) {
      if (std::ranges::binary_search(molecule.exclusions[i], j)) return 0.0;
      return -6 * inputs.system.lj(molecule.atoms[i].lj_type, molecule.atoms[j].lj_type).c6 / std::pow(r, 8);
    });
    for (const Purpose purpose : {Purpose::kSinglePoint, Purpose::kRun}) {
      EXPECT_LT(relative_error(Experiment(GetParam(), inputs, purpose).evaluate().forces, exact),
                tolerance(1e-9, 1e-4));
    }
  }
};

TEST_P(Nonbonded, EveryPairCountsOnceInAnyBox) {
  const double a = 1.81;  // just over twice the cut-off
  const std::vector<Box> boxes = {kSkewed,
                                  {{Vec3d{a, 0, 0}, Vec3d{0, a, 0}, Vec3d{0, 0, a}}},
                                  {{Vec3d{a, 0, 0}, Vec3d{0, a, 0}, Vec3d{a / 2, a / 2, a / std::numbers::sqrt2}}},
                                  {{Vec3d{a, 0, 0}, Vec3d{3 * a, a, 0}, Vec3d{-2 * a, 5 * a, 2 * a}}}};
  for (const Box& box : boxes) check_lennard_jones(scattered(box, 6), 4);
}

TEST_P(Nonbonded, EveryPairCountsOnceInAMostlyEmptyBox) {
  check_lennard_jones(scattered({{Vec3d{2, 0, 0}, Vec3d{0, 2, 0}, Vec3d{0, 0, 30}}}, 6, 0.05), 4);
}

TEST_P(Nonbonded, TheNumberOfTypesHasNoLimit) { check_lennard_jones(scattered(kSkewed, 7), 300); }

TEST_P(Nonbonded, EachSplineOrderConvergesOnTheEwaldSum) {
  Inputs inputs = scattered(kSkewed, 4);
  for (int atom = 0; atom < 64; ++atom) inputs.system.molecule_types[0].atoms[atom].charge = random_vector(6, atom).x;
  const Forces exact = ewald_sum(inputs);
  inputs.parameters.pme.spacing = 0.05;
  inputs.parameters.pme.order = 6;
  inputs.parameters.nonbonded.ewald_beta = 4.5;
  Plan plan = make_plan(inputs, {}, Purpose::kSinglePoint);
  for (int order = kMinPmeOrder; order <= kMaxPmeOrder; ++order) {
    plan.mesh->order = order;
    plan.mesh->spacing = 0.05;
    const double error = relative_error(Experiment(GetParam(), inputs, plan).evaluate().forces, exact);
    EXPECT_LT(error, std::max(3e-3 * std::pow(0.1, order - kMinPmeOrder), tolerance(1e-5, 3e-5))) << "order " << order;
  }
}

// The GPU spreads a block of atoms from its middle one, which here is neutral and may lie across the box's edge.
TEST_P(Nonbonded, ALoneIonHasTheSameEnergyAnywhere) {
  Inputs inputs = scattered(kSkewed, 4);
  inputs.system.molecule_types[0].atoms[0].charge = 1;
  Experiment experiment(GetParam(), inputs, Purpose::kSinglePoint);
  const double energy = experiment.evaluate().observables.potential();
  for (int place = 1; place < 64; ++place) {
    std::swap(inputs.state.positions[0], inputs.state.positions[place]);
    for (Vec3d& position : inputs.state.positions) position += random_vector(7, place);
    experiment->set_state(inputs.state, std::nullopt);
    EXPECT_NEAR(experiment.evaluate().observables.potential() / energy, 1, 0.01) << "place " << place;
  }
}

TEST_P(Nonbonded, TwoLevelsAreAsCloseToTheEwaldSumAsOne) {
  for (const Vec3d stretch : {Vec3d{1, 1, 1}, Vec3d{1, 1.2, 1.6}}) {
    Inputs inputs = scattered(kSkewed.stretched(stretch), 4);
    for (int atom = 0; atom < 64; ++atom) inputs.system.molecule_types[0].atoms[atom].charge = random_vector(6, atom).x;
    inputs.parameters.pme.spacing = 0.08;
    const Plan plan = make_plan(inputs, {.pme_exchange = PmePlacement::kTwoLevels}, Purpose::kSinglePoint);
    ASSERT_EQ(plan.pme, PmePlacement::kTwoLevels);
    const Measurement two = Experiment(GetParam(), inputs, plan).evaluate();
    const Measurement one = Experiment(GetParam(), inputs, Purpose::kSinglePoint).evaluate();
    const Forces exact = ewald_sum(inputs);
    EXPECT_LT(relative_error(two.forces, exact), 1.2 * relative_error(one.forces, exact));
    EXPECT_NEAR(two.observables.potential() / one.observables.potential(), 1, 1e-4);
  }
}

TEST_P(Nonbonded, TheSparserWavesOfALargeBoxAreAsAccurate) {
  Inputs inputs = scattered(kSkewed.stretched({1, 1.2, 1.6}), 4);
  for (int atom = 0; atom < 64; ++atom) inputs.system.molecule_types[0].atoms[atom].charge = random_vector(6, atom).x;
  inputs.parameters.pme.spacing = 0.08;
  const RankLayout layout{.pme_exchange = PmePlacement::kTwoLevels};
  Plan plan = make_plan(inputs, layout, Purpose::kSinglePoint);
  const auto mesh_for = [&](double growth) {
    return choose_mesh(inputs.system, inputs.parameters, inputs.state.box.stretched({growth, growth, growth}), layout);
  };
  const MeshSetup large = mesh_for(12);
  ASSERT_GT(large.coarse_level->ratio, mesh_for(6).coarse_level->ratio);
  ASSERT_NEAR(large.spacing / plan.mesh->spacing, 1, 0.05) << "a level suits only its own fine mesh";
  plan.mesh->coarse_level = large.coarse_level;

  const Forces exact = ewald_sum(inputs);
  const double one_level =
      relative_error(Experiment(GetParam(), inputs, Purpose::kSinglePoint).evaluate().forces, exact);
  EXPECT_LT(relative_error(Experiment(GetParam(), inputs, plan).evaluate().forces, exact), 1.2 * one_level);
}

// These places are the crests and troughs of one wave, along each axis.
TEST_P(Nonbonded, ACrystalsStrongestWaveFitsWordsOfEitherWidth) {
  Inputs inputs = loose_atoms(std::vector<Vec3d>(8));
  for (int ion = 0; ion < 8; ++ion) {
    const Vec3i cell = point_at(ion, {2, 2, 2});
    const Vec3d place = 0.5 * cell.as<double>() + Vec3d{0.125, 0.125, 0.125};
    inputs.state.positions[ion] = inputs.state.box.to_cartesian(place) + 0.03 * random_vector(8, ion);
    inputs.system.molecule_types[0].atoms[ion].charge = (cell.x + cell.y + cell.z) % 2 == 0 ? 1 : -1;
  }
  inputs.parameters.pme.spacing = 0.08;
  const Measurement one_level = Experiment(DeviceChoice::kCpu, inputs, Purpose::kSinglePoint).evaluate();
  Plan plan = make_plan(inputs, {.pme_exchange = PmePlacement::kTwoLevels}, Purpose::kSinglePoint);
  ASSERT_TRUE(plan.mesh->coarse_level->fits_32_bits);
  for (const bool is_narrow : {true, false}) {
    plan.mesh->coarse_level->fits_32_bits = is_narrow;
    const Measurement two_levels = Experiment(GetParam(), inputs, plan).evaluate();
    EXPECT_NEAR(two_levels.observables.potential() / one_level.observables.potential(), 1, 1e-3);
    EXPECT_LT(relative_error(two_levels.forces, one_level.forces), 1e-2);
  }
}

TEST_P(Nonbonded, OverlappingAtomsGiveTheirHugeForceAndSpoilNoOther) {
  Inputs inputs = loose_atoms({{1, 1, 1}, {1.02, 1, 1}, {2, 2, 2}, {2.3, 2, 2}});
  for (Atom& atom : inputs.system.molecule_types[0].atoms) atom.lj_type = 1;
  const auto force = [&](double r) {
    return 12 * inputs.system.lj(1, 1).c12 / std::pow(r, 13) - 6 * inputs.system.lj(1, 1).c6 / std::pow(r, 7);
  };
  const Forces forces = Experiment(GetParam(), inputs, Purpose::kSinglePoint).evaluate().forces;
  EXPECT_NEAR(forces[1].x / force(0.02), 1, 1e-4);
  EXPECT_NEAR(forces[3].x / force(0.3), 1, 1e-4);

  inputs.state.positions[1] = inputs.state.positions[0];
  EXPECT_FALSE(Experiment(GetParam(), inputs, Purpose::kSinglePoint)->evaluate({}));
}

RUN_ON_EACH_DEVICE(Nonbonded);

TEST(Meshes, BothFollowABarostatBetweenSearches) {
  Inputs inputs = water_box(7);
  inputs.parameters.nonbonded.long_dispersion = {2.5, 1e-3, false};
  for (const bool has_barostat : {false, true}) {
    if (has_barostat) inputs.parameters.barostat.emplace();
    const Plan plan = make_plan(inputs, {}, Purpose::kSinglePoint);
    EXPECT_EQ(plan.mesh->box_changes, has_barostat);
    EXPECT_EQ(plan.dispersion_mesh->box_changes, has_barostat);
  }
}

TEST(Splitting, LeavesNoPotentialOrForceAtTheCutoff) {
  const Inputs inputs = water_box(7);
  const Splitting splitting = choose_mesh(inputs.system, inputs.parameters, inputs.state.box).splitting;
  const SmoothPart<double> smooth(splitting.potential(), 0.9);
  EXPECT_NEAR(smooth.potential(0.81), 1 / 0.9, 1e-12);
  EXPECT_NEAR(smooth.slope(0.81), -1 / std::pow(0.9, 3), 1e-12);
}

TEST(Splitting, CloudTransformsMatchTheirIntegrals) {
  for (const int n : {1, 4, 9}) {
    for (const double x : {0.0, 3.0, 7.9, 8.1, 40.0}) {
      double transform = 0;
      double charge = 0;
      for (int shell = 0; shell < 20000; ++shell) {
        const double r = (shell + 0.5) / 20000;
        charge += r * r * std::pow(1 - r * r, n);
        transform += r * r * std::pow(1 - r * r, n) * (x > 0 ? std::sin(x * r) / (x * r) : 1);
      }
      EXPECT_NEAR(cloud_transform(n, x), transform / charge, 1e-8) << n << " at " << x;
    }
  }
}

}  // namespace
}  // namespace tessera
