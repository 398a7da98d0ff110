// SHAKE on each shape of constrained set, in both precisions.
#include "engine/integration/constraint_errors.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

using ConstrainedPairs = std::vector<std::array<int, 2>>;

template <class Real>
void expect_constrained(const ConstrainedPairs& pairs, double tolerance) {
  const Vectors<double, 5> places{
      {{0, 0, 0}, {0.06, 0.06, 0.06}, {0.07, -0.06, -0.06}, {-0.06, 0.08, -0.06}, {-0.06, -0.06, 0.05}}};
  const Vectors<double, 5> pushes{{{1, -1, 0}, {3, 4, -2}, {-5, 1, 2}, {2, 2, 6}, {4, -3, -1}}};
  MoleculeType type;
  type.atoms.resize(pairs.back()[1] + 1);
  for (std::size_t i = 0; i < type.atoms.size(); ++i) type.atoms[i].mass = i == 0 ? 12 : 1;
  for (const auto& [i, j] : pairs) type.constraints.push_back({{i, j}, norm(places[j] - places[i])});
  const auto [atoms, cluster] = ShakeFragment<Real>::collect(type, {{}, {}, {}}).at(0);

  Vectors<Real, 5> x;
  Vectors<Real, 5> moves;
  for (int i = 0; i < 5; ++i) {
    x[i] = (places[atoms[i]] - places[atoms[0]]).template as<Real>();
    moves[i] = (1e-3 * pushes[atoms[i]]).template as<Real>();
  }
  const Vectors<Real, 5> corrections = cluster.corrections(x, moves);

  Vectors<double, 5> moved;
  Vec3d momentum;
  for (int i = 0; i < cluster.size(); ++i) {
    moved[atoms[i]] = (x[i] + moves[i] + corrections[i]).template as<double>();
    momentum += (cluster.masses[i] * corrections[i]).template as<double>();
  }
  for (const auto& [pair, length] : type.constraints)
    EXPECT_NEAR(norm(moved[pair[1]] - moved[pair[0]]) / length, 1, tolerance) << pair[0] << "-" << pair[1];
  EXPECT_LT(norm(momentum), 1e-2 * tolerance);
}

TEST(Shake, KeepsTheLengthsAndTheMomentumOfEachShape) {
  const std::map<std::string, ConstrainedPairs> shapes{{"hydroxyl", {{0, 1}}},
                                                       {"methyl", {{0, 1}, {0, 2}, {0, 3}}},
                                                       {"methane", {{0, 1}, {0, 2}, {0, 3}, {0, 4}}},
                                                       {"triangle", {{0, 1}, {0, 2}, {1, 2}}},
                                                       {"chain", {{0, 1}, {1, 2}, {2, 3}, {3, 4}}}};
  for (const auto& [name, pairs] : shapes) {
    SCOPED_TRACE(name);
    expect_constrained<double>(pairs, 1e-11);
    expect_constrained<float>(pairs, 1e-5);
  }
}

TEST(ConstraintErrors, AreRelativeAndCrossTheBoundary) {
  using P = DoublePrecision;
  MoleculeType type;
  type.atoms.assign(3, {.name = "", .residue_name = "", .mass = 1});
  type.constraints = {{{0, 1}, 0.1}, {{0, 2}, 0.2}};
  const auto [atoms, fragment] = ShakeFragment<double>::collect(type, {{}, {}, {}}).at(0);
  const Box box{{{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}}};
  const Lattice<P> lattice(box);
  std::vector<Particle<P>> particles;
  for (const Vec3d x : {Vec3d{0, 1, 1}, Vec3d{2 - 0.1 * (1 + 3e-6), 1, 1}, Vec3d{0, 1 + 0.2 * (1 - 4e-6), 1}})
    particles.push_back({to_position<P>(box, x), 0});

  std::vector<std::int64_t> words(quantity::kKinetic * ScalarSums::kWords);
  const ScalarSums sums{words.data(), quantity::kKinetic, {}};
  ConstraintErrors<P, int>{0, particles.data(), &lattice, sums}.add(fragment, atoms, 0);
  const ScalarTotal total{words[quantity::kConstraintError * ScalarSums::kWords]};
  EXPECT_NEAR(std::sqrt(total.value({})) * quantity::kConstraintErrorUnit, 5e-6, 1e-10);
}

}  // namespace
}  // namespace tessera
