// Vacuum is a periodic cube, kept so large that no atom comes near another's image.
#pragma once

#include <limits>

#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// The atoms stay within a span of each other, and no pair list reaches further.
inline constexpr double kEdgePerSpan = 2.5;
inline constexpr const char* kVacuumEdgeEntry = "vacuum_edge";

// Positions are then good to 4e-6 nm in single precision, and distances to 1e-8 nm in double.
template <class Real>
inline constexpr double kLargestVacuumEdge = sizeof(Real) == sizeof(float) ? 4096 : 1e8;

struct Bounds {
  static constexpr double kNone = std::numeric_limits<double>::max();

  Vec3d low{kNone, kNone, kNone};
  Vec3d high{-kNone, -kNone, -kNone};

  void include(Vec3d point);
  [[nodiscard]] Vec3d size() const { return high - low; }
};

// Of the references of the position restraints, which the span must cover too.
Bounds reference_bounds(const System& system);

Box cube(double edge);

// The cube to start in.
Box vacuum_box(const System& system, const std::vector<Vec3d>& positions);

}  // namespace tessera
