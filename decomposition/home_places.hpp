#pragma once

#include "core/lattice.hpp"

namespace tessera {

// Where the home atoms have moved to, without wrapping, by slot.
template <class P>
struct HomePlaces {
  const Particle<P>* particles;
  const Vec3i* images;

  HOST_DEVICE Unwrapped<P> operator[](int slot) const { return {particles[slot].position, images[slot]}; }
};

}  // namespace tessera
