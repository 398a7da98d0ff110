// What all loop bodies of free energy know of a step.
#pragma once

#include "core/lattice.hpp"
#include "engine/forces/clock.hpp"
#include "engine/forces/free_energy/places.hpp"
#include "model/quantities.hpp"

namespace tessera {

// The sums of places.hpp.
struct LambdaSums {
  ScalarSums sums;  // null unless the step reports
  std::array<bool, kLambdaCount> has_derivative;
  const Lambdas* states;
  int state_count;

  HOST_DEVICE explicit operator bool() const { return static_cast<bool>(sums); }

  template <class Real>
  HOST_DEVICE void add_derivative(Lambda which, Real value, int item) const {
    sums.add(lambda_place::derivative(which, has_derivative), value, item);
  }

  // For a term that is linear in the lambda.
  template <class Real>
  HOST_DEVICE void add_linear(Lambda which, Real slope, int item) const {
    add_derivative(which, slope, item);
    sums.add(lambda_place::kLinear + static_cast<int>(which), slope, item);
  }

  // For any other: difference(lambdas) is its energy there, less that here.
  template <class Difference>
  HOST_DEVICE void add_differences(int item, Difference difference) const {
    for (int state = 0; state < state_count; ++state) {
      const auto value = difference(states[state]);
      using Real = decltype(difference(states[state]));
      // The sums would fault on more. A state that is this much higher has no weight in any estimate.
      constexpr Real kMost = 0x1p27;
      if (std::abs(value) < kMost) {
        sums.add(lambda_place::difference(state), value, item);
      } else {
        const Real large = value * Real(1 / lambda_place::kLargeUnit);
        sums.add(lambda_place::difference(state) + 1, std::fmin(std::fmax(large, -kMost), kMost), item);
      }
    }
  }
};

template <class P>
struct LambdaStep {
  using Real = typename P::Real;

  LambdaPath path;
  Moment now;
  const Lattice<P>* lattice;
  ForceSums<P> forces;
  ScalarSums sums;
  LambdaSums reported;

  [[nodiscard]] HOST_DEVICE Real lambda(Lambda which) const {
    return static_cast<Real>(path.rate == 0 ? path.fixed[which] : path.at(which, now.step()));
  }

  // Unless it stays at 0 or 1.
  [[nodiscard]] bool can_be_partial(Lambda which) const {
    return path.rate != 0 || path.fixed[which] * (1 - path.fixed[which]) != 0;
  }

  // With the virial of a force on the atom that `apart` points to, and of its opposite.
  HOST_DEVICE void add_energy(EnergyTerm term, Real energy, Vec3<Real> apart, Vec3<Real> force, int item) const {
    if (!sums) return;
    sums.add(quantity::energy(term), energy, item);
    Virial<Real> virial;
    virial.add(apart, force);
    add_virial(sums, virial, item);
  }

  // For what every rank computes, and one must count.
  [[nodiscard]] LambdaStep counted_if(bool counts) const {
    LambdaStep step = *this;
    if (!counts) step.sums = step.reported.sums = {};
    return step;
  }

  // For a slot that a whole warp may add to: atomics on one address would run one after another.
  HOST_DEVICE void add_shared_force(int slot, Vec3<Real> force) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const unsigned peers = __activemask();
    const int leader = __ffs(peers) - 1;
    if (__all_sync(peers, (slot == __shfl_sync(peers, slot, leader)) & forces.is_fine(force))) {
      const Vec3i own = forces.to_fine(force);
      const Vec3i all{__reduce_add_sync(peers, own.x), __reduce_add_sync(peers, own.y),
                      __reduce_add_sync(peers, own.z)};
      if (threadIdx.x % warpSize == leader) forces.add_fine(slot, all);
      return;
    }
#endif
    forces.add(slot, force);
  }
};

}  // namespace tessera
