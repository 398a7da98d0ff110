// Boxes, fixed-point positions and domains.
#include <random>

#include "model/connectivity.hpp"
#include "physics/pull/images.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

const Box kCube{{Vec3d{10, 0, 0}, Vec3d{0, 10, 0}, Vec3d{0, 0, 10}}};

TEST(Box, ReductionFindsTheShortestVectorAndKeepsADodecahedron) {
  const Box flat{{Vec3d{4, 0, 0}, Vec3d{0, 4, 0}, Vec3d{2, 2, 0.5}}};
  EXPECT_DOUBLE_EQ(flat.shortest_lattice_vector(), 1);
  EXPECT_DOUBLE_EQ(flat.reduced().volume(), flat.volume());
  const Box dodecahedron{{Vec3d{5, 0, 0}, Vec3d{0, 5, 0}, Vec3d{2.5, 2.50001, 3.53553}}};
  EXPECT_EQ(dodecahedron.reduced(), dodecahedron);
}

TEST(Images, TheShortcutsAgreeWithAllNeighbouringCells) {
  constexpr double kShare = 0.45;
  const std::array boxes{Box{{Vec3d{4, 0, 0}, Vec3d{0, 6, 0}, Vec3d{0, 0, 11}}},
                         Box{{Vec3d{5, 0, 0}, Vec3d{0, 5, 0}, Vec3d{2.5, 2.5, 3.53553}}},
                         Box{{Vec3d{6, 0, 0}, Vec3d{2, 5.65685, 0}, Vec3d{-2, 2.82843, 4.89898}}}};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> fraction(-1, 1);
  for (int trial = 0; trial < 6000; ++trial) {
    const Box& box = boxes.at(trial % boxes.size());
    const Images<double> images(box);
    const Vec3d vector = images.nearest({fraction(random), fraction(random), fraction(random)});
    const Vec3d axes = Vec3<bool>{random() % 2 == 0, random() % 2 == 0, random() % 2 == 0}.as<double>();
    bool jumps = false;
    bool is_long = false;
    for (int cell = 0; cell < 27; ++cell) {
      const Vec3d by = from_fractions(box, Vec3i{cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1}.as<double>());
      const double farther = norm2(vector - by) - norm2(vector);
      ASSERT_GE(farther, -1e-12);
      const double seen = norm2(scaled(by, axes));
      jumps |= seen > 1e-6 && farther < (1 - 2 * kShare) * seen;
      is_long |= seen > 1e-6 && norm(scaled(vector, axes)) > kShare * norm(by);
    }
    ASSERT_EQ(images.is_about_to_jump(vector, axes, kShare), jumps) << trial;
    ASSERT_EQ(images.is_longer_than(vector, axes, kShare), is_long) << trial;
  }
}

TEST(Lattice, ABondAcrossTheBoundaryIsFinerThanAFloatPosition) {
  using P = SinglePrecision;
  const Vec3<float> bond =
      Lattice<P>(kCube).nearest_vector(to_position<P>(kCube, {9.9512345, 0, 0}), to_position<P>(kCube, {-29.95, 0, 0}));
  EXPECT_NEAR(bond.x, 0.0987655, 2e-8);
}

TEST(Connectivity, MoreAtomsThanAFragmentHoldsFormANetwork) {
  MoleculeType chain = loose_atoms(std::vector<Vec3d>(kMaxFragmentAtoms + 1)).system.molecule_types[0];
  for (int atom = 1; atom < kMaxFragmentAtoms; ++atom) chain.constraints.push_back({{atom - 1, atom}, 0.1});
  EXPECT_EQ(fragments(chain).size(), 2);
  EXPECT_TRUE(networks(chain).empty());
  chain.constraints.push_back({{0, kMaxFragmentAtoms}, 0.1});
  EXPECT_TRUE(fragments(chain).empty());
  EXPECT_EQ(networks(chain).size(), 1);
}

}  // namespace
}  // namespace tessera
