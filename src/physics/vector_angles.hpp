// Internal coordinates for restraints on the direction of the vector from one atom to another.
#pragma once

#include "physics/internal_coordinates.hpp"

namespace tessera {

// Between the vectors from the first atom to the second, and from the third to the fourth.
template <class Real>
class VectorAngle {
 public:
  static constexpr int kAtoms = 4;

  HOST_DEVICE explicit VectorAngle(const Vectors<Real, kAtoms>& x) : angle_({{{}, -x[1], x[3] - x[2] - x[1]}}) {}

  [[nodiscard]] HOST_DEVICE Real value_near(Real centre) const { return angle_.value_near(centre); }

  [[nodiscard]] HOST_DEVICE Vectors<Real, kAtoms> forces(Real slope) const {
    const Vectors<Real, 3> on_tips = angle_.forces(slope);
    return {-on_tips[0], on_tips[0], -on_tips[2], on_tips[2]};
  }

 private:
  BendAngle<Real> angle_;
};

// Between the vector from the first atom to the second, and the z axis.
template <class Real>
class TiltAngle {
 public:
  static constexpr int kAtoms = 2;

  HOST_DEVICE explicit TiltAngle(const Vectors<Real, kAtoms>& x) : angle_({{{}, x[1], {}, {0, 0, 1}}}) {}

  [[nodiscard]] HOST_DEVICE Real value_near(Real centre) const { return angle_.value_near(centre); }

  [[nodiscard]] HOST_DEVICE Vectors<Real, kAtoms> forces(Real slope) const {
    const Vectors<Real, 4> all = angle_.forces(slope);
    return {all[0], all[1]};
  }

 private:
  VectorAngle<Real> angle_;
};

}  // namespace tessera
