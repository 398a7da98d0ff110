// Boxes, fixed-point positions and domains.
#include "model/connectivity.hpp"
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
