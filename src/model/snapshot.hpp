// All that a run carries from one step to the next, with the atoms as of a search. It does not depend on the layout.
#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec3.hpp"

namespace tessera {

using NamedValues = std::map<std::string, std::vector<double>>;

struct Snapshot {
  std::int64_t step = 0;

  // In input order. Positions are in units of 2^-62 of the reduced box vectors, whatever the device.
  std::vector<Vec3<std::uint64_t>> positions;
  std::vector<Vec3d> velocities;

  // The state of the box and the coupling, under names that stay the same from release to release.
  std::map<std::string, std::vector<double>> reals;
  std::map<std::string, std::vector<std::int64_t>> integers;

  // Large parts, which only the root ever holds.
  std::map<std::string, std::vector<Vec3d>> atom_vectors;  // in input order
  std::vector<double> matrix;                              // over all coordinates: the upper triangle, column by column
};

template <class T>
const std::vector<T>& snapshot_entry(const std::map<std::string, std::vector<T>>& entries, std::string_view name,
                                     std::size_t size) {
  const auto entry = entries.find(std::string(name));
  if (entry == entries.end() || entry->second.size() != size)
    throw std::runtime_error("the checkpoint lacks a valid " + std::string(name));
  return entry->second;
}

}  // namespace tessera
