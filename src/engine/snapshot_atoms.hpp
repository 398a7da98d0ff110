// Between records, in either precision, and the atoms of a snapshot.
#pragma once

#include "decomposition/atom_record.hpp"
#include "model/snapshot.hpp"

namespace tessera {

inline constexpr const char* kImagesEntry = "images";

template <class P>
inline constexpr int kSnapshotShift = kBoxBits<DoublePrecision> - kBoxBits<P>;

template <class P>
void store_atoms(const std::vector<AtomRecord<P>>& records, Snapshot& snapshot) {
  std::vector<std::int64_t>& images = snapshot.integers[kImagesEntry];
  images.reserve(3 * records.size());
  snapshot.positions.reserve(records.size());
  snapshot.velocities.reserve(records.size());
  for (const AtomRecord<P>& record : records) {
    const Unwrapped<P> place = record.place().by_image(wrapped<P>(record.position));
    snapshot.positions.push_back((std::uint64_t{1} << kSnapshotShift<P>)*place.position.template as<std::uint64_t>());
    snapshot.velocities.push_back(record.velocity.template as<double>());
    images.insert(images.end(), {place.images.x, place.images.y, place.images.z});
  }
}

// It refers to the snapshot.
template <class P>
StartingAtoms<P> stored_atoms(const Snapshot& snapshot) {
  const std::vector<std::int64_t>& images =
      snapshot_entry(snapshot.integers, kImagesEntry, 3 * snapshot.positions.size());
  return [&snapshot, &images](int atom) {
    Unwrapped<P> place;
    for (int axis = 0; axis < 3; ++axis) {
      place.position[axis] = static_cast<typename P::Coordinate>(snapshot.positions[atom][axis] >> kSnapshotShift<P>);
      place.images[axis] = static_cast<int>(images[3 * atom + axis]);
    }
    return AtomRecord<P>::at(place, atom, snapshot.velocities[atom].as<typename P::Real>());
  };
}

}  // namespace tessera
