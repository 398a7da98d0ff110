#include "decomposition/mesh/block_traffic.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "core/host_backend.hpp"

namespace tessera {
namespace {

using Words = std::vector<int>;

// Even domains on a cubic mesh, whose cores overlap by `margin` points.
std::vector<MeshBlock> even_blocks(Vec3i grid, int points, int margin, int reach) {
  std::vector<MeshBlock> blocks;
  for (int rank = 0; rank < product(grid); ++rank) {
    const auto patch = [&](int growth) {
      std::array<MeshSpan, 3> spans{};
      for (int axis = 0; axis < 3; ++axis) {
        const int width = points / grid[axis];
        spans[axis] = MeshSpan{point_at(rank, grid)[axis] * width, width}.grown(growth);
      }
      return patch_of({points, points, points}, spans);
    };
    const MeshPatch needed = patch(margin + reach);
    blocks.push_back({patch(margin), patch(margin + 1), needed, needed, needed, kStraysPerRun});
  }
  return blocks;
}

Nodes nodes_of(int ranks, int size) {
  Nodes nodes;
  for (int rank = 0; rank < ranks; ++rank) nodes.of_rank.push_back(rank / size);
  return nodes;
}

// Calls visit(place in the parcels, index in the grid) for each point.
template <class Visit>
void for_each_point(const BlockParcels& list, Visit visit) {
  HostBackend::Stream stream;
  PieceTable<HostBackend> pieces;
  pieces.plan(stream, list.pieces);
  for (int run = 0; run < pieces.runs().size; ++run)
    pieces.runs().visit(run, [&](int i, int index) { visit(run * kPointsPerRun + i, index); });
}

// Packs each rank's parcels from its source, and adds what arrives to the totals. Returns what each has received.
std::vector<Words> deliver(const std::vector<BlockTraffic>& traffic, BlockParcels BlockTraffic::*out,
                           BlockParcels BlockTraffic::*in, const std::vector<Words>& sources,
                           std::vector<Words>& totals) {
  std::map<std::pair<int, int>, Words> mail;
  for (int rank = 0; rank < std::ssize(traffic); ++rank) {
    Words packed(bytes_in((traffic[rank].*out).parcels) * kPointsPerRun);
    for_each_point(traffic[rank].*out, [&](int place, int index) { packed.at(place) = sources[rank].at(index); });
    auto next = packed.begin();
    for (const auto [peer, runs] : (traffic[rank].*out).parcels) {
      const auto first = std::exchange(next, next + static_cast<int>(runs) * kPointsPerRun);
      mail[{rank, peer}].assign(first, next);
    }
  }
  std::vector<Words> received(traffic.size());
  for (int rank = 0; rank < std::ssize(traffic); ++rank) {
    for (const auto [peer, runs] : (traffic[rank].*in).parcels) {
      const Words& parcel = mail.at({peer, rank});
      EXPECT_EQ(parcel.size(), runs * kPointsPerRun);
      received[rank].insert(received[rank].end(), parcel.begin(), parcel.end());
    }
    for_each_point(traffic[rank].*in,
                   [&](int place, int index) { totals[rank].at(index) += received[rank].at(place); });
  }
  return received;
}

TEST(BlockTraffic, EachBlockGetsEveryChargeOnceWhateverTheNodes) {
  std::mt19937 random(5);  // NOLINT(cert-msc51-cpp)
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 40; ++trial) {
    constexpr int kPoints = 24;
    const Vec3i grid{up_to(4), up_to(3), up_to(2)};
    const std::vector<MeshBlock> blocks = even_blocks(grid, kPoints, up_to(3), up_to(6));
    Nodes nodes = nodes_of(product(grid), up_to(8));
    if (trial % 2 == 1) std::ranges::shuffle(nodes.of_rank, random);

    Words mesh(product(blocks[0].core.points));
    std::vector<Words> charges;
    std::vector<BlockTraffic> traffic;
    for (const MeshBlock& own : blocks) {
      traffic.push_back(block_traffic(blocks, nodes, static_cast<int>(traffic.size())));
      Words& block = charges.emplace_back(own.block.size());
      for (int i = 0; i < own.block.size(); ++i) {
        if (own.core.holds(own.block.point_in_mesh(i))) mesh[own.block.index_in_mesh(i)] += block[i] = up_to(1000);
      }
    }
    std::vector<Words> totals = charges;
    const auto received = deliver(traffic, &BlockTraffic::exports, &BlockTraffic::imports, charges, totals);
    if (traffic[0].passes_on) deliver(traffic, &BlockTraffic::passed_on, &BlockTraffic::passed_here, received, totals);
    for (std::size_t rank = 0; rank < blocks.size(); ++rank) {
      for (int i = 0; i < blocks[rank].block.size(); ++i)
        ASSERT_EQ(totals[rank][i], mesh[blocks[rank].block.index_in_mesh(i)]) << "trial " << trial << ", rank " << rank;
    }
  }
}

TEST(BlockTraffic, ANodeImportsAThirdOfWhatItsRanksNeedFromOtherNodes) {
  const std::vector<MeshBlock> blocks = even_blocks({4, 4, 2}, 128, 6, 12);
  const BlockTraffic traffic = block_traffic(blocks, nodes_of(32, 8), 0);
  std::vector<Parcel> crossing = traffic.imports.parcels;
  std::erase_if(crossing, [](Parcel parcel) { return parcel.peer < 8; });
  EXPECT_EQ(crossing.size(), 2);
  EXPECT_LT(3 * bytes_in(crossing), bytes_in(traffic.passed_here.parcels));
}

}  // namespace
}  // namespace tessera
