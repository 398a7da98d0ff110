#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/convoy.hpp"
#include "core/graph_watch.hpp"
#include "core/turns.hpp"
#include "engine/sets/exchange/walk_history.hpp"
#include "engine/sets/rank_shares.hpp"

namespace tessera {
namespace {

TEST(RankShares, FollowTheCosts) {
  EXPECT_EQ(share_ranks({1, 1, 4, 1, 1}, 2), (std::vector<RankShare>{{1, 1}, {1, 1}, {0, 1}, {1, 1}, {1, 1}}));
  EXPECT_EQ(share_ranks({1, 6, 2}, 9), (std::vector<RankShare>{{0, 1}, {1, 6}, {7, 2}}));
}

TEST(RankShares, UseEveryRankAndShareNoneThatIsDecomposed) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<double> costs(1 + random() % 12);
    for (double& cost : costs) cost = 1 + random() % 1000;
    const int ranks = static_cast<int>(1 + random() % 12);
    const std::vector<RankShare> shares = share_ranks(costs, ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      const auto holders = std::ranges::count_if(shares, [&](RankShare share) { return share.holds(rank); });
      ASSERT_GE(holders, 1);
      ASSERT_TRUE(holders == 1 || std::ranges::max(shares, {}, &RankShare::count).count == 1);
    }
  }
}

TEST(Turns, KeepEachTasksExceptionsAndWatchesApart) {
  std::string events;
  const auto task = [&](char name) {
    return turns::Task{[&events, name] {
      const GraphWatch watch([&](auto /*memory*/) { events += name; });
      try {
        try {
          throw std::runtime_error(std::string(2, name));
        } catch (const std::exception&) {
          turns::give_way();
          outdate_graphs();
          throw;
        }
      } catch (const std::exception& error) {
        events += error.what();
      }
    }};
  };
  const turns::Task last{[&] {
    turns::wait_until([&] { return events.size() == 6; });
    events += '.';
  }};
  turns::take({last, task('a'), task('b')}, false);
  EXPECT_EQ(events, "aaabbb.");
}

// Each task takes strides of its own length, and brings its name. Returns the names of each launch.
std::string launches_of(const std::vector<std::pair<std::int64_t, std::int64_t>>& starts_and_strides, int steps) {
  std::string launches;
  std::vector<turns::Task> tasks;
  tasks.reserve(starts_and_strides.size());
  for (const auto& own : starts_and_strides) {
    tasks.push_back({[&launches, steps, own, name = static_cast<char>('a' + tasks.size())] {
      const auto [start, stride] = own;
      std::int64_t step = start;
      ConvoySeat<char> seat(0, step);
      turns::give_way();
      while (step < start + steps) {
        step += stride;
        seat.travel(name, [&](const std::vector<char>& names) { launches.append(names.begin(), names.end()) += ' '; });
      }
    }});
  }
  turns::take(std::move(tasks), true);
  return launches;
}

TEST(Convoy, LaunchesTogetherWhatLeadsToOneStep) {
  EXPECT_EQ(launches_of({{0, 10}, {0, 5}, {0, 10}}, 20), "b abc b abc ");
}

TEST(Convoy, LetsOneCatchUpUnlessItIsFarBehind) {
  EXPECT_EQ(launches_of({{10, 10}, {0, 10}}, 30), "b ab ab a ");
  EXPECT_EQ(launches_of({{1000000, 10}, {0, 10}}, 20), "a a b b ");
}

TEST(Convoy, HasNoMoreSeatsThanABatchHolds) {
  EXPECT_EQ(launches_of(std::vector(kConvoySeats + 2, std::pair<std::int64_t, std::int64_t>{0, 10}), 10),
            "abcdefgh ij ");
}

// With equal states every swap is accepted, and a walker is back after twice as many attempts as there are rungs.
TEST(WalkHistory, CountsRoundTrips) {
  Ladder ladder;
  for (int i = 0; i < 4; ++i) ladder.rungs.push_back({i, 0, std::to_string(i), 300, 0});
  WalkHistory history(ladder);
  for (int step = 1; step <= 8; ++step) {
    Attempt attempt{step, std::vector<Attempt::Part>(4, {{.temperature = 300}})};
    attempt.decide(ladder);
    history.add(attempt);
  }
  for (int rung = 0; rung < 4; ++rung) EXPECT_EQ(history.walker_at(rung), rung);
  EXPECT_EQ(history.statistics().at(2), "  1 with 2: 4 of 4, a ratio of 1.000");
  EXPECT_EQ(history.statistics().back(), "Round trips: 1; by walker: 1 0 0 0");
}

}  // namespace
}  // namespace tessera
