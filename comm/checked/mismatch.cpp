#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "comm/checked/operation.hpp"

namespace tessera {
namespace {

std::vector<std::size_t> sizes_for(int peer, const std::vector<Parcel>& parcels) {
  std::vector<std::size_t> sizes;
  for (const Parcel& parcel : parcels) {
    if (parcel.peer == peer) sizes.push_back(parcel.size);
  }
  return sizes;
}

// A rank on its way through its operations.
struct Player {
  int rank;
  std::span<const Operation> left;
  std::set<int> awaited = {};  // the neighbours that have yet to come to the current one

  [[nodiscard]] bool waits_for_all() const { return !left.empty() && !left.front().is_between_neighbours(); }
  [[nodiscard]] std::string text() const {
    return fmt::format("rank {} {}", rank, left.empty() ? "does nothing" : left.front().text());
  }

  // Goes to the next operation that has to wait.
  void pass(std::size_t count) {
    for (left = left.subspan(count); !left.empty() && !waits_for_all(); left = left.subspan(1)) {
      for (const Parcel& parcel : left.front().sends) awaited.insert(parcel.peer);
      for (const Parcel& parcel : left.front().receives) awaited.insert(parcel.peer);
      if (!awaited.empty()) return;
    }
  }

  [[nodiscard]] bool agrees_with(const Player& other) const {
    if (other.left.empty()) return false;
    const Operation& own = left.front();
    const Operation& theirs = other.left.front();
    return own.kind == theirs.kind && own.number == theirs.number && own.words == theirs.words &&
           sizes_for(other.rank, own.sends) == sizes_for(rank, theirs.receives) &&
           sizes_for(other.rank, own.receives) == sizes_for(rank, theirs.sends);
  }
};

std::string contrast(const Player& a, const Player& b) { return a.text() + ", while " + b.text(); }

// Returns whether any two have met.
bool let_neighbours_meet(std::vector<Player>& players) {
  bool met = false;
  for (Player& player : players) {
    for (Player& other : players) {
      if (!player.awaited.contains(other.rank) || !other.awaited.contains(player.rank) || !player.agrees_with(other))
        continue;
      player.awaited.erase(other.rank);
      other.awaited.erase(player.rank);
      if (player.awaited.empty()) player.pass(1);
      if (&other != &player && other.awaited.empty()) other.pass(1);
      met = true;
    }
  }
  return met;
}

}  // namespace

std::optional<std::string> find_mismatch(const std::vector<Operations>& ranks) {
  std::vector<Player> players;
  players.reserve(ranks.size());
  for (const Operations& operations : ranks) players.push_back({static_cast<int>(players.size()), operations});
  for (std::size_t done = 0;; done = 1) {
    for (Player& player : players) player.pass(done);
    while (let_neighbours_meet(players)) {
    }
    if (std::ranges::all_of(players, [](const Player& player) { return player.left.empty(); })) return std::nullopt;

    for (const Player& player : players) {
      if (!player.awaited.empty()) return contrast(player, players.at(*player.awaited.begin()));
    }
    for (const Player& player : players) {
      for (const Player& other : players) {
        if (player.waits_for_all() && !player.agrees_with(other)) return contrast(player, other);
      }
    }
  }
}

}  // namespace tessera
