#pragma once

#include "engine/snapshot_atoms.hpp"

namespace tessera {

// The entries that a minimiser and its landscape add.
namespace minimiser_entry {
inline constexpr const char* kForceCalls = "minimiser_force_calls";
inline constexpr const char* kLastProgress = "minimiser_last_progress";
inline constexpr const char* kLows = "minimiser_lows";
inline constexpr const char* kMoves = "minimiser_moves";
inline constexpr const char* kProducts = "minimiser_products";
inline constexpr const char* kSteepestMove = "minimiser_steepest_move";
}  // namespace minimiser_entry

// For each atom, the difference between where it is and where the last search found it.
template <class P>
void store_moves(const std::vector<Position<P>>& moves, Snapshot& snapshot) {
  std::vector<std::int64_t>& stored = snapshot.integers[minimiser_entry::kMoves];
  stored.reserve(3 * moves.size());
  for (const Position<P>& move : moves) {
    for (int axis = 0; axis < 3; ++axis)
      stored.push_back(static_cast<std::int64_t>(std::uint64_t{move[axis]} << kSnapshotShift<P>));
  }
}

template <class P>
std::vector<Position<P>> stored_moves(const Snapshot& snapshot) {
  std::vector<Position<P>> moves(snapshot.positions.size());
  const std::vector<std::int64_t>& stored =
      snapshot_entry(snapshot.integers, minimiser_entry::kMoves, 3 * moves.size());
  for (std::size_t i = 0; i < stored.size(); ++i)
    moves[i / 3][static_cast<int>(i % 3)] = static_cast<typename P::Coordinate>(stored[i] >> kSnapshotShift<P>);
  return moves;
}

}  // namespace tessera
