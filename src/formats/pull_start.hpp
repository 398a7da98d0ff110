#pragma once

#include <vector>

#include "core/box.hpp"
#include "core/error.hpp"
#include "model/pull.hpp"

namespace tessera {

// The coordinates' values in a configuration, in nm or radians. Throws InputError if a centre or a vector has no
// meaning there.
std::vector<double> pull_values(const Pull& pull, const Box& cell, const std::vector<Vec3d>& positions,
                                std::int64_t step, double time, const Location& where);

}  // namespace tessera
