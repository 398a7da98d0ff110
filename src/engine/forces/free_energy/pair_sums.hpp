#pragma once

#include "engine/forces/free_energy/lambda_step.hpp"
#include "physics/free_energy/soft_pair.hpp"

namespace tessera {

struct PairColumns {
  EnergyTerm coulomb = EnergyTerm::kCoulomb;
  EnergyTerm lj = EnergyTerm::kLj;
};

// Adds all that a step wants of one perturbed pair, and returns the force on the atom that `apart` points to.
template <class P, class Real = typename P::Real>
HOST_DEVICE Vec3<Real> add_pair(const LambdaStep<P>& step, const SoftPair<Real>& potential, const PairEnds<Real>& ends,
                                bool may_soften, PairColumns columns, Vec3<Real> apart, int item) {
  const Real r2 = norm2(apart);
  Real coulomb_lambda = step.lambda(Lambda::kCoul);
  Real lj_lambda = step.lambda(Lambda::kVdw);
  const PairSample<Real> coulomb = potential.coulomb(ends, may_soften, r2, coulomb_lambda);
  const PairSample<Real> lj = potential.lennard_jones(ends, may_soften, r2, lj_lambda);
  const Vec3<Real> force = (coulomb.force + lj.force) * apart;

  step.add_energy(columns.coulomb, coulomb.energy, apart, force, item);
  if (step.sums) step.sums.add(quantity::energy(columns.lj), lj.energy, item);
  if (!step.reported) return force;
  step.reported.add_derivative(Lambda::kCoul, coulomb.slope, item);
  step.reported.add_derivative(Lambda::kVdw, lj.slope, item);
  // From one state to the next, mostly one of the two changes.
  Real coulomb_difference = 0;
  Real lj_difference = 0;
  step.reported.add_differences(item, [&](const Lambdas& state) {
    if (const auto next = static_cast<Real>(state[Lambda::kCoul]); next != coulomb_lambda)
      coulomb_difference = potential.coulomb(ends, may_soften, r2, coulomb_lambda = next).energy - coulomb.energy;
    if (const auto next = static_cast<Real>(state[Lambda::kVdw]); next != lj_lambda)
      lj_difference = potential.lennard_jones(ends, may_soften, r2, lj_lambda = next).energy - lj.energy;
    return coulomb_difference + lj_difference;
  });
  return force;
}

}  // namespace tessera
