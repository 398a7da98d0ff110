// A stretch in a snapshot: NAME_stretch, and NAME_shear if it has any.
#pragma once

#include "core/stretch.hpp"
#include "model/snapshot.hpp"

namespace tessera {

inline void store_stretch(const Stretch& stretch, const std::string& name, Snapshot& snapshot) {
  const auto values = [](Vec3d v) { return std::vector{v.x, v.y, v.z}; };
  snapshot.reals[name + "_stretch"] = values(stretch.factors);
  snapshot.reals.erase(name + "_shear");
  if (stretch.shear != Vec3d{}) snapshot.reals[name + "_shear"] = values(stretch.shear);
}

inline Stretch stored_stretch(const std::string& name, const Snapshot& snapshot) {
  const auto vector = [&](const std::string& entry) {
    const std::vector<double>& values = snapshot_entry(snapshot.reals, entry, 3);
    return Vec3d{values[0], values[1], values[2]};
  };
  return {vector(name + "_stretch"), snapshot.reals.contains(name + "_shear") ? vector(name + "_shear") : Vec3d{}};
}

}  // namespace tessera
