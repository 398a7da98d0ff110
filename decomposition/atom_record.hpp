#pragma once

#include <functional>
#include "core/lattice.hpp"

namespace tessera {

// An atom between two searches' orders: all that travels in migration and when the halo is set up.
template <class P>
struct alignas(16) AtomRecord {
  Position<P> position;
  int atom;
  Vec3<typename P::Real> velocity;
  int zone;
  Vec3i images{};  // the whole boxes that wrapping has taken off the position

  [[nodiscard]] HOST_DEVICE Unwrapped<P> place() const { return {position, images}; }

  HOST_DEVICE static AtomRecord at(Unwrapped<P> place, int atom, Vec3<typename P::Real> velocity) {
    return {place.position, atom, velocity, 0, place.images};
  }
};

// Gives each atom of the system as it starts, by its number.
template <class P>
using StartingAtoms = std::function<AtomRecord<P>(int)>;

// A rank's home atoms followed by its halo atoms.
template <class P>
struct AtomRecords {
  const AtomRecord<P>* home = nullptr;
  int home_count = 0;
  const AtomRecord<P>* halo = nullptr;
  int halo_count = 0;

  [[nodiscard]] HOST_DEVICE int size() const { return home_count + halo_count; }
  HOST_DEVICE const AtomRecord<P>& operator[](int i) const { return i < home_count ? home[i] : halo[i - home_count]; }
};

}  // namespace tessera
