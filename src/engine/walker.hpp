#pragma once

#include <array>
#include <memory>

#include "model/run_parameters.hpp"
#include "model/state.hpp"

namespace tessera {

// What the next step is to do to the velocities, by group. It was derived from them, and so goes where they go.
struct PendingCoupling {
  std::array<double, kMaxAtomGroups> scales{};
  std::array<Vec3d, kMaxAtomGroups> drifts{};
};

// What passes between simulations whose coupling has the same groups and intervals. Only a root's has the contents.
struct Walker {
  State state;
  PendingCoupling pending;
  std::shared_ptr<const void> on_device{};  // if set, it has the atoms, and `state` only the box
};

}  // namespace tessera
