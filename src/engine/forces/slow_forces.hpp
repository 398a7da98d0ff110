#pragma once

#include "core/force_buffers.hpp"

namespace tessera {

// With multiple time steps, the meshes' forces collect here, apart from the others.
template <class B>
class SlowForces : public ForceBuffers<B> {
 public:
  using P = typename B::Precision;

  // Adds them to `forces` with their weight. The pressure and the outputs want the true total, which may take their
  // place.
  void fold_into(typename B::Stream& stream, int home_slots, const ForceSums<P> forces, int weight, bool keeps_total) {
    const ForceSums<P> slow = this->sums(forces.wide_scale);
    const auto factor = static_cast<typename P::Real>(weight);
    stream.for_each(home_slots, [=] HOST_DEVICE(int slot) {
      const auto own = slow.take(slot);
      if (keeps_total) slow.add(slot, own + forces.read(slot));
      forces.add(slot, factor * own);
    });
  }
};

}  // namespace tessera
