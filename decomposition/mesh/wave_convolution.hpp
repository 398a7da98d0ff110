#pragma once

#include "comm/staged_sum.hpp"
#include "decomposition/mesh/separable_map.hpp"

namespace tessera {

// The loop body that turns the amplitudes of the charge's waves into the potential's. An item is the eight waves that
// differ in their signs alone, and a bit of their number is an axis along which the sign is minus.
template <class P, class Int>
struct ConvolveWaves {
  using Real = typename P::Real;
  using Octet = std::array<Real, 8>;

  SharedOut charges;
  Real charge_per_unit;
  Influence<P> influence;
  GridView<Real> potential;

  [[nodiscard]] HOST_DEVICE Vec3i octets() const {
    return {potential.extent.x / 2 + 1, potential.extent.y / 2 + 1, potential.extent.z / 2 + 1};
  }

  HOST_DEVICE void operator()(int item) const {
    const Vec3i m = point_at(item, octets());
    Octet values;
    UNROLL for (int signs = 0; signs < 8; ++signs) values[signs] =
        charge_per_unit * static_cast<Real>(charges.at<Int>(index_of(mirrored(m, signs), potential.extent)));
    values = change_basis(values);
    // Where a wave number is zero, each wave is in the octet twice.
    Real half = 0.5;
    UNROLL for (int axis = 0; axis < 3; ++axis) half /= m[axis] == 0 ? 2 : 1;
    UNROLL for (int signs = 0; signs < 4; ++signs) {
      const Real weight = half * (square(values[signs]) + square(values[signs ^ 7]));
      const Real factor = influence.at(mirrored(m, signs), weight, item);
      values[signs] *= factor;
      values[signs ^ 7] *= factor;
    }
    values = change_basis(values);
    UNROLL for (int signs = 0; signs < 8; ++signs) potential[mirrored(m, signs)] = values[signs];
  }

 private:
  [[nodiscard]] HOST_DEVICE Vec3i mirrored(Vec3i m, int signs) const {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      if ((signs >> axis & 1) != 0 && m[axis] != 0) m[axis] = potential.extent[axis] - m[axis];
    }
    return m;
  }

  // Between products of cos + sin along each axis and plane waves cos(k r) + sin(k r), in either direction.
  HOST_DEVICE static Octet change_basis(const Octet& from) {
    Octet to;
    UNROLL for (int signs = 0; signs < 8; ++signs) to[signs] =
        (from[signs ^ 1] + from[signs ^ 2] + from[signs ^ 4] - from[signs ^ 7]) / 2;
    return to;
  }
};

}  // namespace tessera
