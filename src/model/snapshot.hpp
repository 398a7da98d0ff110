// All that a run carries from one step to the next, with the atoms as of a search. It does not depend on the layout.
#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace tessera {

struct Snapshot {
  std::int64_t step = 0;

  // In input order. Positions are in units of 2^-62 of the reduced box vectors, whatever the device.
  std::vector<Vec3<std::uint64_t>> positions;
  std::vector<Vec3d> velocities;

  // The state of the box and the coupling, under names that stay the same from release to release.
  std::map<std::string, std::vector<double>> reals;
  std::map<std::string, std::vector<std::int64_t>> integers;

  // What a minimiser has learnt of the curvature, in input order. It is large, so only the root ever holds it.
  std::map<std::string, std::vector<Vec3d>> secants;
  std::vector<double> inverse_hessian;  // the upper triangle, column by column
};

// The entries that a minimiser and its landscape add.
namespace minimiser_entry {
inline constexpr const char* kForceCalls = "minimiser_force_calls";
inline constexpr const char* kLastProgress = "minimiser_last_progress";
inline constexpr const char* kLows = "minimiser_lows";
inline constexpr const char* kMoves = "minimiser_moves";
inline constexpr const char* kProducts = "minimiser_products";
inline constexpr const char* kSteepestMove = "minimiser_steepest_move";
}  // namespace minimiser_entry

template <class T>
const std::vector<T>& snapshot_entry(const std::map<std::string, std::vector<T>>& entries, const std::string& name,
                                     std::size_t size) {
  const auto entry = entries.find(name);
  if (entry == entries.end() || entry->second.size() != size)
    throw std::runtime_error("the checkpoint lacks a valid " + name);
  return entry->second;
}

}  // namespace tessera
