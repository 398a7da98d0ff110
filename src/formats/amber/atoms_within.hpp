#pragma once

#include <span>
#include <vector>

#include "core/vec3.hpp"

namespace tessera::amber {

// For each atom, whether it is nearer than `distance` to a selected one. As in sander's masks, there are no images.
std::vector<bool> atoms_within(double distance, const std::vector<bool>& selected, std::span<const Vec3d> positions);

}  // namespace tessera::amber
