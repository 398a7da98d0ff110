// SHAKE for any number of coupled constraints, one constraint to a thread.
#pragma once

#include <limits>

#include "core/lattice.hpp"

namespace tessera {

// Where an atom is, and where it would go without its constraints.
template <class P, class Real>
struct alignas(16) FreeMove {
  Position<P> position;
  int frozen;
  Vec3<Real> move;
  Real inverse_mass;
};

// What the moves are to do.
enum class ShakeGoal {
  kLengths,  // lead to the constraints' lengths
  kTangent,  // change no length to first order. The moves should be no longer than a bond
};

// One constraint while it is being solved.
template <class Real>
struct alignas(16) Rod {
  Vec3<Real> bond;       // after the free moves; before them for kTangent
  Real first_error;      // what its square then lacks
  Vec3<Real> first_way;  // how far a unit impulse moves each atom, away from the other
  int first;
  Vec3<Real> second_way;
  int second;

  // The places are those of its atoms' shifts.
  template <class P>
  HOST_DEVICE static Rod between(const FreeMove<P, Real>& a, const FreeMove<P, Real>& b, int first, int second,
                                 Real length2, const Lattice<P>& lattice, ShakeGoal goal) {
    const Vec3<Real> old = lattice.nearest_vector(a.position, b.position).template as<Real>();
    const Vec3<Real> change = b.move - a.move;
    const bool is_curved = goal == ShakeGoal::kLengths;
    const Vec3<Real> bond = is_curved ? old + change : old;
    return {bond,
            (is_curved ? length2 - norm2(old) : 0) - dot(change, old + bond),
            without_axes(a.inverse_mass * old, a.frozen),
            first,
            without_axes(b.inverse_mass * old, b.frozen),
            second};
  }

  // On the squared lengths, as a share of them. The sweep that finds all errors this small shrinks them once more.
  static constexpr Real kTolerance = sizeof(Real) == sizeof(float) ? 2e-6 : 1e-12;

  // What the bond's square lacks once the second atom has been shifted by this much more than the first.
  [[nodiscard]] HOST_DEVICE Real error(Vec3<Real> shift, ShakeGoal goal) const {
    return first_error - dot(shift, bond + shifted(shift, goal));
  }

  // Shifts its atoms by `boost` times what would meet it. Returns whether that was needed. A bond that has turned by a
  // right angle has no solution; its shifts become NaN, which need nothing further.
  HOST_DEVICE bool relax(PaddedVec3<Real>* shifts, Real& total_impulse, ShakeGoal goal, Real boost) const {
    const Vec3<Real> a = shifts[first];
    const Vec3<Real> b = shifts[second];
    const Real lack = error(b - a, goal);
    const Real slope = 2 * dot(shifted(b - a, goal), first_way + second_way);
    const Real impulse = slope > 0 ? quotient(boost * lack, slope) : std::numeric_limits<Real>::quiet_NaN();
    shifts[first] = {mad(-impulse, first_way, a)};
    shifts[second] = {mad(impulse, second_way, b)};
    total_impulse += impulse;
    return std::abs(lack) > kTolerance * norm2(bond);
  }

  // Over-relaxation. The first factor is the best for a protein. Only straight chains and flat
  // triangles get to the later ones.
  HOST_DEVICE static Real boost(int sweep) {
    return static_cast<Real>(sweep < 20 ? 1.2 : sweep < 50 ? 1.4 : sweep < 150 ? 1.6 : sweep < 600 ? 1.85 : 1.95);
  }

 private:
  [[nodiscard]] HOST_DEVICE Vec3<Real> shifted(Vec3<Real> shift, ShakeGoal goal) const {
    return goal == ShakeGoal::kLengths ? bond + shift : bond;
  }
};

}  // namespace tessera
