// The direct part of the sum in small_ewald.hpp, less what the mesh leaves to the pair kernels.
#pragma once

#include <numbers>

#include "engine/forces/free_energy/change_waves.hpp"
#include "physics/free_energy/soft_pair.hpp"

namespace tessera {

// erf(beta r) / r
template <class Real>
HOST_DEVICE PairSample<Real> gaussian_potential(Real beta, Real r2) {
  const Real at_zero = Real(2 * std::numbers::inv_sqrtpi) * beta;
  const Real x2 = square(beta) * r2;
  // Near zero the force is the difference of two large terms.
  if (x2 < Real(2e-3))
    return {at_zero * (1 - x2 / 3 + square(x2) / 10),
            at_zero * square(beta) * (Real(2.0 / 3) - x2 * (Real(0.4) - x2 / 7))};
  const Real inverse_r = inverse_sqrt(r2);
  const Real potential = std::erf(beta * r2 * inverse_r) * inverse_r;
  return {potential, (potential - at_zero * std::exp(-x2)) * square(inverse_r)};
}

// The loop body for one changing charge with one of all, itself included. It moves only the first.
template <class P>
struct ChangePairForces {
  using Real = typename P::Real;

  int count;
  ChargeChanges<P> changes;
  PairPotential<Real> potential;
  Real ewald_beta;
  Real short_range_integral;
  LambdaStep<P> step;

  HOST_DEVICE void operator()(int item) const {
    const ListedCharge<Real> own = changes.charges[item / changes.count];
    const ListedCharge<Real> other = changes.charges[item % changes.count];
    // Each rank takes its own atoms' rows, sums and all.
    if (!changes.atoms.is_home(own.place)) return;
    const Vec3<Real> apart = changes.atoms.vector(*step.lattice, other.place, own.place);
    const Real r2 = norm2(apart);
    const PairSample<Real> wide = gaussian_potential(changes.beta, r2);
    PairSample<Real> pair = smooth_part(r2);
    pair.add(-1, wide);
    const Real charges = changes.coulomb_constant * own.change * other.change;
    const Vec3<Real> force = (charges * pair.force) * apart;
    changes.atoms.add_force(step, own.place, changes.weight(step) * force);
    if (!step.sums && !step.reported) return;

    // The waves lack k = 0, and so does the mesh, each for its own splitting.
    const Real per_volume = charges / 2 * step.lattice->inverse_volume();
    const Real own_integral = Real(kPi) / square(changes.beta);
    const Real background = per_volume * (short_range_integral - own_integral);
    const Real reciprocal = charges / 2 * (gaussian_potential(ewald_beta, r2).energy - wide.energy) +
                            per_volume * (Real(kPi) / square(ewald_beta) - own_integral);
    Virial<Real> virial{-background / 2 * Vec3<Real>{1, 1, 1}, {}};
    virial.add(apart, Real{0.5} * force);
    changes.add_sums(step, charges / 2 * pair.energy + background, reciprocal, virial, item);
  }

  [[nodiscard]] HOST_DEVICE PairSample<Real> smooth_part(Real r2) const {
    if (r2 < potential.cutoff2) return {potential.smooth.potential(r2), -potential.smooth.slope(r2)};
    const Real inverse_r = inverse_sqrt(r2);
    return {inverse_r, inverse_r * square(inverse_r)};
  }
};

}  // namespace tessera
