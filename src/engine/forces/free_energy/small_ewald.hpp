// The mesh has the charges q + lambda dq, so its energy is quadratic in lambda. Mixing the end states' energies differs
// from that by lambda (1 - lambda) times the mesh's energy for dq alone. Few atoms have a dq, so a plain Ewald sum over
// them finds it, with a Gaussian as wide as the box allows: some hundred waves are then enough.
#pragma once

#include <vector>

#include "core/box.hpp"

namespace tessera {

struct SmallEwald {
  double beta;
  std::vector<Vec3i> waves;  // one of each two that are opposite

  // It is as accurate as an Ewald sum whose beta times its cut-off is `sharpness`.
  SmallEwald(const Box& box, double sharpness);
};

}  // namespace tessera
