#pragma once

#include <vector>

#include "formats/trajectories/trajectory.hpp"

namespace tessera {

inline constexpr double kAngstromsPerNm = 10;

// Those of the atoms that a compressed trajectory keeps.
inline std::vector<Vec3d> selected(const std::vector<Vec3d>& all, const CompressedOutput& output) {
  std::vector<Vec3d> kept = output.atoms.empty() ? all : std::vector<Vec3d>();
  for (const int atom : output.atoms) kept.push_back(all.at(atom));
  return kept;
}

inline std::vector<Vec3d> selected_in_angstroms(const Frame& frame, const CompressedOutput& output) {
  std::vector<Vec3d> positions = selected(frame.positions, output);
  for (Vec3d& position : positions) position = kAngstromsPerNm * position;
  return positions;
}

}  // namespace tessera
