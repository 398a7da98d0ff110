#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/box.hpp"
#include "core/hash.hpp"

namespace tessera {

// Cuts a box into cells, and names each by a hash, so that the empty ones cost nothing.
class CellKeys {
 public:
  // No cell is thinner than `edge`, unless the box is.
  CellKeys(const Box& box, double edge) {
    for (int axis = 0; axis < 3; ++axis) {
      shape_[axis] = std::max(1.0, std::floor(box.height(axis) / edge));
      reciprocals_[axis] = box.reciprocal(axis);
    }
    cell_volume_ = box.volume() / product(shape_);
  }

  [[nodiscard]] double cell_volume() const { return cell_volume_; }

  // Of the cell that is `offset` cells from that of the position.
  [[nodiscard]] std::uint64_t key(Vec3d position, Vec3i offset = {}) const {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double fraction = dot(reciprocals_[axis], position);
      double cell = std::floor((fraction - std::floor(fraction)) * shape_[axis]) + offset[axis];
      while (cell >= shape_[axis]) cell -= shape_[axis];
      hash = hash_with(hash, static_cast<std::uint64_t>(cell < 0 ? cell + shape_[axis] : cell));
    }
    return hash;
  }

 private:
  Vec3d shape_;
  std::array<Vec3d, 3> reciprocals_;
  double cell_volume_;
};

}  // namespace tessera
