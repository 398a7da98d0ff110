// The choice of a layout, and the planes between domains.
#include "decomposition/local_atoms.hpp"
#include "tests/engine/harness.hpp"

namespace tessera {
namespace {

const Box kBox{{Vec3d{10, 0, 0}, Vec3d{0, 10, 0}, Vec3d{0, 0, 10}}};

Workload water(Vec3d edges) {
  MeshSetup mesh;
  mesh.points = (6.0 * edges).as<int>();
  return {kBox.stretched(0.1 * edges), edges, 100 * product(edges), 100, 0.9, mesh};
}

TEST(Layout, TheGridHasTheLeastHalo) {
  EXPECT_EQ(choose_layout(water({10, 10, 10}), {7, false, {}}).grid.shape, (Vec3i{7, 1, 1}));
  EXPECT_EQ(choose_layout(water({10, 10, 10}), {27, false, {}}).grid.shape, (Vec3i{3, 3, 3}));
  EXPECT_EQ(choose_layout(water({10, 10, 80}), {4, false, {}}).grid.shape, (Vec3i{1, 1, 4}));

  Workload slab = water({10, 10, 3});
  slab.box = kBox.stretched({1, 1, 8});
  EXPECT_EQ(choose_layout(slab, {4, false, {}}).grid.shape.z, 1);
}

TEST(Layout, PmeGoesWhereItCostsLeast) {
  const Workload large = water({22, 22, 23});
  EXPECT_EQ(choose_layout(water({10, 10, 10}), {2, false, {}}).pme, PmePlacement::kWholeOnEveryRank);
  EXPECT_EQ(choose_layout(large, {8, {}, {}}).pme, PmePlacement::kSlabOnEveryRank);
  EXPECT_EQ(choose_layout(large, {2, true, {}}).pme, PmePlacement::kRankGetsAtoms);
  EXPECT_EQ(choose_layout(large, {9, true, {}}).pme, PmePlacement::kRankGetsPatches);
  EXPECT_EQ(choose_layout(large, {4, {}, Vec3i{3, 1, 1}}).grid.size(), 3);
  EXPECT_THROW(choose_layout(large, {4, false, Vec3i{3, 1, 1}}), InputError);
}

TEST(Layout, BetweenNodesTheMeshHasTwoLevelsUntilMoreNodesDoNotPay) {
  Workload large = water({22, 22, 23});
  large.mesh->coarse_level = {4, {2.0, {1}}};
  EXPECT_EQ(choose_layout(large, {.ranks = 8, .pme_rank = {}}).pme, PmePlacement::kSlabOnEveryRank);
  EXPECT_EQ(choose_layout(large, {.ranks = 32, .pme_rank = {}, .nodes = 4}).pme, PmePlacement::kTwoLevels);
  Workload huge = water({44, 44, 46});
  huge.mesh->coarse_level = large.mesh->coarse_level;
  const auto fastest_nodes = [](const Workload& workload, const RankLayout& request, const Links& links = {}) {
    return forecast(workload, choose_layout(workload, request), request, links).fastest_nodes;
  };
  EXPECT_EQ(fastest_nodes(huge, {.ranks = 8}), 2);
  EXPECT_EQ(fastest_nodes(water({10, 10, 10}), {.ranks = 16, .nodes = 2}), 1);

  Workload medium = water({17, 17, 18});
  medium.mesh->coarse_level = large.mesh->coarse_level;
  EXPECT_EQ(fastest_nodes(medium, {.ranks = 8}), 2);
  EXPECT_EQ(fastest_nodes(medium, {.ranks = 8}, Links{}.without_gin()), 1);
}

TEST(Layout, AnExchangeBindsOnlyTheLayoutsThatItIsFor) {
  const Workload large = water({22, 22, 23});
  const auto chosen = [&](int ranks, bool pme_rank, PmePlacement exchange) {
    return choose_layout(large, {ranks, pme_rank, {}, exchange}).pme;
  };
  EXPECT_EQ(chosen(8, false, PmePlacement::kWholeOnEveryRank), PmePlacement::kWholeOnEveryRank);
  EXPECT_EQ(chosen(8, false, PmePlacement::kRankGetsAtoms), PmePlacement::kSlabOnEveryRank);
  EXPECT_EQ(chosen(9, true, PmePlacement::kSlabOnEveryRank), PmePlacement::kRankGetsPatches);
  EXPECT_EQ(chosen(1, false, PmePlacement::kSlabOnEveryRank), PmePlacement::kWholeOnEveryRank);
}

TEST(Layout, AtomsThatOverhangTheirDomainShareItsLastColumn) {
  const CellGrid grid = DomainLayout{kBox, kBox, {{2, 2, 1}}, 1.3, 0.1, 100, 100'000}.cell_grid(0);
  const SortKeys keys{grid, 17};
  const auto column = [&](double x, int zone) {
    using P = DoublePrecision;
    return keys.column_of(keys.of(AtomRecord<P>{Unwrapped<P>::at(kBox, {x, 1, 1}).position, 0, {}, zone}, false));
  };
  EXPECT_EQ(column(5.05, 0), column(4.95, 0));
  EXPECT_EQ(column(4.95, 1), column(5.05, 1));
  EXPECT_NE(column(4.5, 0), column(4.95, 0));
}

TEST(Layout, ASmallSystemHasEnoughWithOneGpu) {
  for (const auto& [edge, enough] : {std::pair{5.0, 1}, std::pair{22.0, 4}}) {
    const Workload workload = water({edge, edge, edge});
    EXPECT_EQ(forecast(workload, choose_layout(workload, {4, {}, {}}), {4, {}, {}}, {}).enough_gpus, enough);
  }
}

TEST(Slices, EachMessageHasItsReceiverEvenInThinDomains) {
  const DomainLayout layout{kBox, kBox, {{12, 2, 1}}, 2.0, 0.1, 100, 1000};
  for (int rank = 0; rank < 24; ++rank) {
    const std::vector<HaloDirection> directions = layout.halo_directions(rank);
    ASSERT_EQ(directions.size(), 4 * 2 - 1);
    for (std::size_t d = 0; d < directions.size(); ++d)
      EXPECT_EQ(layout.halo_directions(directions[d].send_to)[d].receive_from, rank);
  }
}

TEST(Slices, ShareOutAHalfEmptyBox) {
  std::vector<int> profiles(std::size_t{3} * kProfileBins, 10);
  std::fill_n(profiles.begin(), kProfileBins / 2, 0);
  const Slices even(DomainGrid{{4, 1, 1}});
  const std::vector<std::int64_t> work{0, 0, 1'000'000, 1'000'000};
  EXPECT_NEAR(even.excess(work), 1, 1e-3);
  const Slices moved = even.balanced(work, profiles);
  for (int slice = 1; slice < 4; ++slice)
    EXPECT_NEAR(static_cast<double>(moved.start(0, slice)) / kCoarseBox, 0.5 + slice / 8.0, 1e-3);
}

TEST(Slices, CompoundTheExcessOfTheirAxes) {
  const std::vector<std::int64_t> work{102L * 102'000, 102L * 98'000, 98L * 102'000, 98L * 98'000};
  EXPECT_NEAR(Slices(DomainGrid{{2, 2, 1}}).excess(work), 0.0404, 1e-6);
}

}  // namespace
}  // namespace tessera
