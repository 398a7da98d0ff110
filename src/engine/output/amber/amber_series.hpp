#pragma once

#include "engine/output/series.hpp"

namespace tessera {

// The suffixes of the files that pmemd has options for.
namespace amber_suffix {
inline constexpr const char* kMdout = ".mdout";
inline constexpr const char* kEnergies = ".mden";
inline constexpr const char* kPositions = ".nc";
inline constexpr const char* kVelocities = ".velocities.nc";
inline constexpr const char* kForces = ".forces.nc";
}  // namespace amber_suffix

// Of a run of AMBER inputs.
std::vector<Series> amber_series(const Inputs& inputs);

}  // namespace tessera
