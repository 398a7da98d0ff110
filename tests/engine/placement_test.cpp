// Ranks and GPUs on made-up nodes.
#include "comm/placement.hpp"

#include <gtest/gtest.h>

namespace tessera {
namespace {

// `visible` gives the GPUs of a node that a rank there can see.
template <class Visible>
std::vector<Placement> start_job(char nodes, int ranks_on_node, Visible visible) {
  std::vector<Placement> ranks;
  for (char node = 0; node < nodes; ++node) {
    std::vector<std::vector<Placement::Uuid>> gpus(ranks_on_node);
    for (int rank = 0; rank < ranks_on_node; ++rank) {
      for (const char gpu : visible(rank)) gpus[rank].push_back({node, gpu});
    }
    for (int rank = 0; rank < ranks_on_node; ++rank) {
      const Placement::Uuid gpu = gpus[rank].at(device_for(rank, gpus));
      ranks.push_back({"node" + std::to_string(node), {2 * rank, 2 * rank + 1, 64}, gpu});
    }
  }
  return ranks;
}

std::vector<char> all_four(int /*rank*/) { return {0, 1, 2, 3}; }

TEST(Placement, EachRankGetsItsOwnGpuWhetherOrNotItSeesTheOthers) {
  for (const auto& job :
       {start_job(2, 4, all_four), start_job(2, 4, [](int rank) { return std::vector{static_cast<char>(rank)}; })}) {
    EXPECT_EQ(count_gpus(job), 8);
    EXPECT_EQ(describe_sharing(job), std::nullopt);
    EXPECT_EQ(list_placements(job)[6], "rank 6: host node1, GPU-01020000, cores 4-5,64");
  }
  EXPECT_EQ(count_gpus(start_job(3, 3, all_four)), 9);
}

// As with --gpu-bind=closest, for ranks that go to the sockets in blocks or in turn.
TEST(Placement, RanksThatSeeTheSameFewGpusUseThemAll) {
  const auto pair = [](int first) { return std::vector{static_cast<char>(first), static_cast<char>(first + 1)}; };
  EXPECT_EQ(count_gpus(start_job(2, 8, [&](int rank) { return pair(rank / 2 * 2); })), 16);
  EXPECT_EQ(count_gpus(start_job(2, 8, [&](int rank) { return pair(rank % 4 * 2); })), 16);
}

TEST(Placement, ExtraRanksAreSpreadEvenlyAndNamed) {
  const std::vector<Placement> job = start_job(1, 6, all_four);
  EXPECT_EQ(count_gpus(job), 4);
  EXPECT_EQ(describe_sharing(job), "ranks 0-1 share GPU-00000000; ranks 3-4 share GPU-00020000");
}

}  // namespace
}  // namespace tessera
