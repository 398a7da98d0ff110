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

  List fragments;
  MovingAtoms<P> atoms;
  ForceSums<P> forces;
  CouplingView<Real> coupling;
  ScalarSums sums;
  StepWork work;

  HOST_DEVICE void operator()(int i) const {
    fragments.visit(i, [&](const auto& fragment, const auto& slots) { advance(fragment, slots, i); });
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void advance(const Fragment fragment, const std::array<int, N>& slots, int work_item) const {
    FragmentState<P, N> state = atoms.load(slots);
    // Drawn before anything is stored, so that their loads overlap those of the state.
    const Kicks<N> kicks = kLangevin ? draw_kicks(fragment, slots) : Kicks<N>{};
    const Vectors<Real, N> f = forces.take(slots, fragment.size());
    if (!kPlain && (work.rescale || work.remove_motion)) couple(fragment, slots, state.v, work_item);

    const Real dt = atoms.time_step;
    Vectors<Real, N> v;
    Vectors<Real, N> moves;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      v[i] = mad(dt * fragment.inverse_masses[i], f[i], state.v[i]);
      moves[i] = dt * v[i];
    }

    const Vectors<Real, N> corrections = atoms.constrain(fragment, state.x, moves);
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      v[i] = mad(atoms.inverse_time_step, corrections[i], v[i]);
      moves[i] += corrections[i];
    }
    if constexpr (kLangevin) thermalise(fragment, kicks, state.x, v, moves);
    atoms.store(slots, fragment.size(), state, v, moves);
    if constexpr (!kPlain) measure(fragment, slots, state.v, v, work_item);
    if (!kPlain && work.energies) sum_pressure(fragment, state, v, f, corrections, work_item);
    if (!kPlain && work.reports) sum_kinetic_energy(fragment, slots, state.v, v, work_item);
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void measure(const Fragment& fragment, const std::array<int, N>& slots, const Vectors<Real, N>& before,
                           const Vectors<Real, N>& v, int work_item) const {
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      if (i < fragment.size())
        coupling.measure(work, atoms.atoms[slots[i]], fragment.masses[i], before[i], v[i], sums, work_item);
    }
  }

  template <class Fragment, std::size_t N>
  [[nodiscard]] HOST_DEVICE Kicks<N> draw_kicks(const Fragment& fragment, const std::array<int, N>& slots) const {
    std::array<int, N> numbers{};
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) numbers[i] = atoms.atoms[slots[i]];
    Kicks<N> kicks{};
    // Unused places draw too: without branches, the generator's long chains run side by side.
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) kicks[i] =
        coupling.draw_kick(work, numbers[i], fragment.masses[i]);
    return kicks;
  }

  // The middle scheme: friction and noise act halfway through the drift, and are then constrained in their turn.
  template <class Fragment, std::size_t N>
  HOST_DEVICE void thermalise(const Fragment& fragment, const Kicks<N>& kicks, const Vectors<Real, N>& x,
                              Vectors<Real, N>& v, Vectors<Real, N>& moves) const {
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      if (i >= fragment.size()) continue;
      const Vec3<Real> change = kicks[i].change(v[i]);
      v[i] += change;
      moves[i] = mad(atoms.time_step / 2, change, moves[i]);
    }
    const Vectors<Real, N> corrections = atoms.constrain(fragment, x, moves);
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      v[i] = mad(2 * atoms.inverse_time_step, corrections[i], v[i]);
      moves[i] += corrections[i];
    }
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void couple(const Fragment& fragment, const std::array<int, N>& slots, Vectors<Real, N>& v,
                          int work_item) const {
    Real added = 0;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      if (i >= fragment.size()) continue;
      const Vec3<Real> coupled = coupling.apply(work, atoms.atoms[slots[i]], v[i]);
      added += fragment.masses[i] * dot(coupled - v[i], coupled + v[i]) / 2;
      v[i] = coupled;
    }
    sums.add(quantity::kCouplingWork, added, work_item);
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void sum_pressure(const Fragment& fragment, const FragmentState<P, N>& before, const Vectors<Real, N>& v,
                                const Vectors<Real, N>& f, const Vectors<Real, N>& corrections, int work_item) const {
    const Vec3<Real> centre = mass_weighted_mean(fragment, before.x);
    const Vec3<Real> drift_before = mass_weighted_mean(fragment, before.v);
    const Vec3<Real> drift = mass_weighted_mean(fragment, v);
    Vec3<Real> push = total_mass(fragment) / 2 * (scaled(drift_before, drift_before) + scaled(drift, drift));
    Vec3<Real> shear_push =
        total_mass(fragment) / 2 * (shear_products(drift_before, drift_before) + shear_products(drift, drift));
    Virial<Real> virial;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      if (i >= fragment.size()) continue;
      shear_push -= shear_products(before.x[i] - centre, f[i]);
      virial.add(before.x[i], (fragment.masses[i] * square(atoms.inverse_time_step)) * corrections[i]);
      push -= scaled(before.x[i] - centre, f[i]);
    }
    add_vector(sums, quantity::kFragmentPressureVolume, push + Real{2} * virial.diagonal, work_item);
    if (coupling.quantities.shears)
      add_vector(sums, quantity::kFragmentPressureVolume + 3, shear_push + Real{2} * virial.off_diagonal, work_item);
    add_virial(sums, virial, work_item);
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void sum_kinetic_energy(const Fragment& fragment, const std::array<int, N>& slots,
                                      const Vectors<Real, N>& before, const Vectors<Real, N>& after,
                                      int work_item) const {
    Virial<Real> tensor;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      if (i >= fragment.size()) continue;
      const Real weight = fragment.masses[i] / 4;
      const Vec3<Real> u = before[i];
      const Vec3<Real> v = after[i];
      tensor.diagonal += weight * (scaled(u, u) + scaled(v, v));
      tensor.off_diagonal += weight * Vec3<Real>{u.y * u.z + v.y * v.z, u.z * u.x + v.z * v.x, u.x * u.y + v.x * v.y};
      const bool has_groups = coupling.quantities.temperature_groups > 1;
      const bool whole_steps = coupling.quantities.whole_steps;
      if (!has_groups && !whole_steps) continue;
      sums.add(quantity::kGroupKinetic + (has_groups ? coupling.bath_of_atom[atoms.atoms[slots[i]]] : 0),
               weight * (whole_steps ? norm2(u + v) / 2 : norm2(u) + norm2(v)), work_item);
    }
    add_tensor(sums, quantity::kKinetic, tensor, work_item);
  }
};

// Puts a starting configuration on its constraints, with velocities that lead to it from another that is on them.
template <class P, class List>
struct ConstrainStart {
  using Real = typename P::Real;

  List fragments;
  MovingAtoms<P> atoms;

  HOST_DEVICE void operator()(int i) const {
    fragments.visit(i, [&](const auto& fragment, const auto& slots) { apply(fragment, slots); });
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void apply(const Fragment& fragment, const std::array<int, N>& slots) const {
    FragmentState<P, N> state = atoms.load(slots);
    const Vectors<Real, N> shifts = atoms.constrain(fragment, state.x, Vectors<Real, N>{});
    Vectors<Real, N> steps_back;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      state.x[i] += shifts[i] - shifts[0];
      steps_back[i] = -atoms.time_step * state.v[i];
    }

    const Vectors<Real, N> corrections = atoms.constrain(fragment, state.x, steps_back);
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) state.v[i] =
        mad(-atoms.inverse_time_step, corrections[i], state.v[i]);
    atoms.store(slots, fragment.size(), state, state.v, shifts);
  }
};

}  // namespace tessera
