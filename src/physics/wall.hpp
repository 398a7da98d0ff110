#pragma once

#include <limits>

#include "model/run_parameters.hpp"
#include "physics/profiles.hpp"

namespace tessera {

// Of a cell that has one vector along z, and two across.
HOST_DEVICE inline double height_along_z(const Box& cell) {
  return std::abs(cell.vectors[0].z + cell.vectors[1].z + cell.vectors[2].z);
}

// Between one wall and the atoms of one type.
template <class Real>
struct WallPotential {
  Real dispersion;
  Real repulsion;
  Real linear_below;
  int power;

  WallPotential(const Walls& walls, int side, LennardJones lj)
      : dispersion(static_cast<Real>(walls.dispersion[side] * lj.c6)),
        repulsion(static_cast<Real>(walls.repulsion[side] * lj.c12)),
        linear_below(static_cast<Real>(walls.linear_below)),
        power(walls.power) {}

  [[nodiscard]] HOST_DEVICE bool acts() const { return dispersion != 0 || repulsion != 0; }

  // Beyond a wall that has no linear part there is no value, which is a fault.
  HOST_DEVICE Sample<Real> operator()(Real distance) const {
    const Real bounded = std::fmax(distance, linear_below);
    const Real inverse = bounded > 0 ? 1 / bounded : std::numeric_limits<Real>::quiet_NaN();
    const Real cube = inverse * square(inverse);
    const Real decay = cube * (power == 3 ? 1 : power == 4 ? inverse : cube);
    const Real attraction = dispersion * decay;
    const Real push = repulsion * decay * square(cube);
    const Real slope = (static_cast<Real>(power) * (attraction - push) - 6 * push) * inverse;
    return {push - attraction + slope * (distance - bounded), slope};
  }
};

}  // namespace tessera
