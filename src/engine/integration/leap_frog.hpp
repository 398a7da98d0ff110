// The loop bodies of the update.
#pragma once

#include "engine/integration/coupling.hpp"
#include "engine/integration/moving_atoms.hpp"

namespace tessera {

// One step: read and clear the forces, couple, kick, constrain and drift. Most steps are plain, with nothing to couple
// or sum, and their kernel needs far fewer registers.
template <class P, class List, bool kLangevin, bool kPlain>
struct LeapFrog {
  using Real = typename P::Real;
  template <std::size_t N>
  using Kicks = std::array<typename LangevinKick<Real>::Drawn, N>;

  List groups;
  MovingAtoms<P> atoms;
  ForceSums<P> forces;
  CouplingView<Real> coupling;
  ScalarSums sums;
  StepWork work;

  HOST_DEVICE void operator()(int i) const {
    groups.visit(i, [&](const auto& group, const auto& slots) { advance(group, slots, i); });
  }

  template <class Group, std::size_t N>
  HOST_DEVICE void advance(const Group group, const std::array<int, N>& slots, int work_item) const {
    GroupState<P, N> state = atoms.load(slots);
    // Drawn before anything is stored, so that their loads overlap those of the state.
    const Kicks<N> kicks = kLangevin ? draw_kicks(group, slots) : Kicks<N>{};
    const Vectors<Real, N> f = forces.take(slots, group.size());
    if (!kPlain && (work.rescale || work.remove_motion)) couple(group, slots, state.v, work_item);

    const Real dt = atoms.time_step;
    Vectors<Real, N> v;
    Vectors<Real, N> moves;
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      v[i] = mad(dt * group.inverse_masses[i], f[i], state.v[i]);
      moves[i] = dt * v[i];
    }

    const Vectors<Real, N> corrections = atoms.constrain(group, state.x, moves);
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      v[i] = mad(atoms.inverse_time_step, corrections[i], v[i]);
      moves[i] += corrections[i];
    }
    if constexpr (kLangevin) thermalise(group, kicks, state.x, v, moves);
    atoms.store(slots, group.size(), state, v, moves);
    if constexpr (!kPlain) measure(group, slots, v, work_item);
    if (!kPlain && work.energies) report(group, state, v, f, corrections, work_item);
  }

  template <class Group, std::size_t N>
  HOST_DEVICE void measure(const Group& group, const std::array<int, N>& slots, const Vectors<Real, N>& v,
                           int work_item) const {
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      if (i < group.size()) coupling.measure(work, atoms.atoms[slots[i]], group.masses[i], v[i], sums, work_item);
    }
  }

  template <class Group, std::size_t N>
  [[nodiscard]] HOST_DEVICE Kicks<N> draw_kicks(const Group& group, const std::array<int, N>& slots) const {
    std::array<int, N> numbers{};
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) numbers[i] = atoms.atoms[slots[i]];
    Kicks<N> kicks{};
    // Unused places draw too: without branches, the generator's long chains run side by side.
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) kicks[i] = coupling.draw_kick(work, numbers[i], group.masses[i]);
    return kicks;
  }

  // The middle scheme: friction and noise act halfway through the drift, and are then constrained in their turn.
  template <class Group, std::size_t N>
  HOST_DEVICE void thermalise(const Group& group, const Kicks<N>& kicks, const Vectors<Real, N>& x, Vectors<Real, N>& v,
                              Vectors<Real, N>& moves) const {
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      if (i >= group.size()) continue;
      const Vec3<Real> change = kicks[i].change(v[i]);
      v[i] += change;
      moves[i] = mad(atoms.time_step / 2, change, moves[i]);
    }
    const Vectors<Real, N> corrections = atoms.constrain(group, x, moves);
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      v[i] = mad(2 * atoms.inverse_time_step, corrections[i], v[i]);
      moves[i] += corrections[i];
    }
  }

  template <class Group, std::size_t N>
  HOST_DEVICE void couple(const Group& group, const std::array<int, N>& slots, Vectors<Real, N>& v,
                          int work_item) const {
    Real added = 0;
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      if (i >= group.size()) continue;
      const Vec3<Real> coupled = coupling.apply(work, atoms.atoms[slots[i]], v[i]);
      added += group.masses[i] * dot(coupled - v[i], coupled + v[i]) / 2;
      v[i] = coupled;
    }
    sums.add(quantity::kCouplingWork, added, work_item);
  }

  template <class Group, std::size_t N>
  HOST_DEVICE void report(const Group& group, const GroupState<P, N>& before, const Vectors<Real, N>& v,
                          const Vectors<Real, N>& f, const Vectors<Real, N>& corrections, int work_item) const {
    const Vec3<Real> centre = mass_weighted_mean(group, before.x);
    const Vec3<Real> drift_before = mass_weighted_mean(group, before.v);
    const Vec3<Real> drift = mass_weighted_mean(group, v);
    Vec3<Real> push = total_mass(group) / 2 * (scaled(drift_before, drift_before) + scaled(drift, drift));
    Vec3<Real> kinetic;
    Virial<Real> virial;
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      if (i >= group.size()) continue;
      kinetic += group.masses[i] / 4 * (scaled(before.v[i], before.v[i]) + scaled(v[i], v[i]));
      virial.add(before.x[i], (group.masses[i] * square(atoms.inverse_time_step)) * corrections[i]);
      push -= scaled(before.x[i] - centre, f[i]);
    }
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      sums.add(quantity::kKinetic + axis, kinetic[axis], work_item);
      sums.add(quantity::kGroupPush + axis, push[axis] + 2 * virial.diagonal[axis], work_item);
    }
    add_virial(sums, virial, work_item);
  }
};

// Puts a starting configuration on its constraints, with velocities that lead to it from another that is on them.
template <class P, class List>
struct ConstrainStart {
  using Real = typename P::Real;

  List groups;
  MovingAtoms<P> atoms;

  HOST_DEVICE void operator()(int i) const {
    groups.visit(i, [&](const auto& group, const auto& slots) { apply(group, slots); });
  }

  template <class Group, std::size_t N>
  HOST_DEVICE void apply(const Group& group, const std::array<int, N>& slots) const {
    GroupState<P, N> state = atoms.load(slots);
    const Vectors<Real, N> shifts = atoms.constrain(group, state.x, Vectors<Real, N>{});
    Vectors<Real, N> steps_back;
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) {
      state.x[i] += shifts[i] - shifts[0];
      steps_back[i] = -atoms.time_step * state.v[i];
    }

    const Vectors<Real, N> corrections = atoms.constrain(group, state.x, steps_back);
    UNROLL for (int i = 0; i < Group::kAtoms; ++i) state.v[i] =
        mad(-atoms.inverse_time_step, corrections[i], state.v[i]);
    atoms.store(slots, group.size(), state, state.v, shifts);
  }
};

}  // namespace tessera
