#pragma once

#include "core/fixed_point.hpp"

namespace tessera {

// Adds forces that were evaluated at the last search. An item takes several atoms, so that few
// blocks displace those of the pair kernel.
template <class P>
struct AddConstantForces {
  using Force = Vec3<typename P::Real>;
  static constexpr int kBatch = 8;

  int count;
  const int* slots;
  const Force* constant;
  ForceSums<P> forces;

  [[nodiscard]] HOST_DEVICE int items() const { return count / kBatch + 1; }

  HOST_DEVICE void operator()(int item) const {
    std::array<int, kBatch> own_slots{};
    std::array<Force, kBatch> own_forces;
    UNROLL for (int i = 0; i < kBatch; ++i) {
      const int atom = item + i * items();
      if (atom >= count) continue;
      own_slots[i] = slots[atom];
      own_forces[i] = constant[atom];
    }
    UNROLL for (int i = 0; i < kBatch; ++i) {
      if (item + i * items() < count) forces.add(own_slots[i], own_forces[i]);
    }
  }
};

}  // namespace tessera
