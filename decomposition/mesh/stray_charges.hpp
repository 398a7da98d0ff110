#pragma once

#include "decomposition/mesh/mesh_blocks.hpp"

namespace tessera {

// The loop body over a block's runs that lists the points outside the core that hold charge. Sending all points that
// an atom could reach would take about twice the bytes, nearly all of them zeros.
template <class Int>
struct ListStrays {
  const Int* charges;
  MeshBlock place;
  int* strays;  // one more than the index in the block, or 0 for none. Their order varies, but they are only added up
  Faults faults;

  HOST_DEVICE void operator()(int run) const {
    const MeshRun<Int> found = reinterpret_cast<const MeshRun<Int>*>(charges)[run];
    UNROLL for (int i = 0; i < kPointsPerRun; ++i) {
      if (found.values[i] == 0) continue;
      const int index = run * kPointsPerRun + i;
      const Vec3i point = place.block.point_in_mesh(index);
      if (place.core.holds(point)) continue;
      if (!place.range.holds(point) || !enter(index)) faults.raise(Fault::kAtomTooFast);
    }
  }

  // False if the list is full.
  [[nodiscard]] HOST_DEVICE bool enter(int index) const {
    const int capacity = place.stray_capacity;
    for (int tried = 0; tried < capacity; ++tried) {
      if (replace_if_equal(strays[(index + tried) % capacity], 0, index + 1)) return true;
    }
    return false;
  }
};

}  // namespace tessera
