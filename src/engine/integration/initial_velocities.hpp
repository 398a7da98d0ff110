#pragma once

#include <cstdint>
#include <vector>

#include "model/system.hpp"

namespace tessera {

// Zero if there are no velocities.
double kinetic_energy(const System& system, const std::vector<Vec3d>& velocities);

// From the Maxwell distribution, without net momentum, and scaled to exactly this temperature.
std::vector<Vec3d> generate_velocities(const System& system, double temperature, std::uint64_t seed);

}  // namespace tessera
