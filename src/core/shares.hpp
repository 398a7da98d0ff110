#pragma once

#include <algorithm>

#include "core/math.hpp"

namespace tessera {

// Divides a row of things among ranks, in runs of one length. The last ranks may get a shorter run, or none.
struct Shares {
  int total;
  int length;
  int first_rank;

  static Shares among(int ranks, int total) { return {total, divide_up(total, ranks), 0}; }
  static Shares all_to(int rank, int total) { return {total, total, rank}; }

  [[nodiscard]] HOST_DEVICE int first(int rank) const {
    return std::min(std::max(rank - first_rank, 0) * length, total);
  }
  [[nodiscard]] HOST_DEVICE int count(int rank) const { return first(rank + 1) - first(rank); }
  [[nodiscard]] HOST_DEVICE int owner(int thing) const { return first_rank + thing / length; }
};

}  // namespace tessera
