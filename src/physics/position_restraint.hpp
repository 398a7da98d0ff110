#pragma once

#include "core/lattice.hpp"
#include "model/quantities.hpp"
#include "model/system.hpp"

namespace tessera {

template <class P>
struct Tether {
  using Real = typename P::Real;

  Position<P> anchor;
  Vec3<Real> arm;  // from the point that moves with the box to the reference
  Vec3<Real> stiffness;
  Real radius;
  PositionRestraint::Shape shape;

  Tether(const PositionRestraint& restraint, const Box& box)
      : anchor(to_position<P>(box, restraint.reference)),
        arm((restraint.reference - restraint.centre).as<Real>()),
        stiffness(restraint.stiffness.as<Real>()),
        radius(static_cast<Real>(restraint.radius)),
        shape(restraint.shape) {}

  // The anchor is fractional, and so has been scaled with the box, arm and all.
  [[nodiscard]] HOST_DEVICE Position<P> reference(const Lattice<P>& lattice) const {
    return anchor - lattice.difference(lattice.strain_of(arm));
  }

  [[nodiscard]] HOST_DEVICE Vec3<Real> force(Vec3<Real> displacement, Real& energy, Virial<Real>& virial) const {
    const Real share = stretched_share(displacement);
    Vec3<Real> force;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      force[axis] = -stiffness[axis] * share * displacement[axis];
      energy -= force[axis] * share * displacement[axis] / 2;
      virial.diagonal[axis] -= (arm[axis] + displacement[axis]) * force[axis] / 2;
    }
    return force;
  }

  [[nodiscard]] HOST_DEVICE EnergyTerm counts_as() const {
    return shape == PositionRestraint::Shape::kHarmonic ? EnergyTerm::kRestraint : EnergyTerm::kFlatBottomedRestraint;
  }

 private:
  // The part of the displacement that lies outside the flat bottom.
  [[nodiscard]] HOST_DEVICE Real stretched_share(Vec3<Real> displacement) const {
    if (shape == PositionRestraint::Shape::kHarmonic) return 1;
    Real distance2 = 0;
    UNROLL for (int axis = 0; axis < 3; ++axis) distance2 += stiffness[axis] != 0 ? square(displacement[axis]) : 0;
    const bool outside = distance2 > square(radius);
    if (distance2 == 0 || outside != (shape == PositionRestraint::Shape::kKeepInside)) return 0;
    return 1 - radius * inverse_sqrt(distance2);
  }
};

}  // namespace tessera
