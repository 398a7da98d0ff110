#pragma once

#include <array>

#include "model/run_parameters.hpp"

namespace tessera {

// What the next step is to do to the velocities, by group. It was derived from them, and so goes where they go.
struct PendingCoupling {
  std::array<double, kMaxAtomGroups> scales{};
  std::array<Vec3d, kMaxAtomGroups> drifts{};
};

}  // namespace tessera
