#include "engine/planning/vacuum_box.hpp"

#include <algorithm>

namespace tessera {

void Bounds::include(Vec3d point) {
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], point[axis]);
    high[axis] = std::max(high[axis], point[axis]);
  }
}

Bounds reference_bounds(const System& system) {
  Bounds bounds;
  for (const PositionRestraint& restraint : system.position_restraints) bounds.include(restraint.reference);
  return bounds;
}

Box cube(double edge) { return {{Vec3d{edge, 0, 0}, Vec3d{0, edge, 0}, Vec3d{0, 0, edge}}}; }

Box vacuum_box(const System& system, const std::vector<Vec3d>& positions) {
  constexpr double kLeastSpan = 20;
  constexpr double kRoomToMove = 1.5;
  Bounds bounds = reference_bounds(system);
  for (const Vec3d position : positions) bounds.include(position);
  return cube(kEdgePerSpan * std::max(kLeastSpan, std::ceil(kRoomToMove * norm(bounds.size()))));
}

}  // namespace tessera
