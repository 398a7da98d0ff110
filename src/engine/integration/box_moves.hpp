// The loop bodies that change the box. Positions are fractional, so a new lattice moves them all; each fragment
// then gets its own size back. The barostats thus act on whole fragments, and take the pressure of whole fragments.
#pragma once

#include "engine/integration/coupling.hpp"
#include "engine/integration/moving_atoms.hpp"
#include "physics/barostats.hpp"

namespace tessera {

// What undoes a change of the box.
template <class Real>
struct Recoil {
  Vec3<Real> strain;
  Vec3<Real> shear;

  // What to add to a vector, and to a velocity for the volume in phase space to stay.
  [[nodiscard]] HOST_DEVICE Vec3<Real> of_vector(Vec3<Real> v) const { return scaled(v, strain) + sheared(v, shear); }
  [[nodiscard]] HOST_DEVICE Vec3<Real> of_velocity(Vec3<Real> v) const {
    return scaled(v, strain) + sheared_across(v, shear);
  }
};

struct BoxState {
  Stretch stretch;  // since the start
  Vec3d strain;     // of the last change
  Vec3d push;       // what drove it
  Vec3d strain_per_period;
  // The same for its shear.
  Vec3d shear;
  Vec3d shear_push;
  Vec3d shear_per_period;
  Vec3d shear_recoil;
  // Monte Carlo, by set of axes.
  Vec3d trial_counts;
  Vec3d log_trial_sizes;

  template <class Real>
  [[nodiscard]] HOST_DEVICE Recoil<Real> recoil() const {
    const Vec3<Real> last = strain.as<Real>();
    return {{std::expm1(-last.x), std::expm1(-last.y), std::expm1(-last.z)}, shear_recoil.as<Real>()};
  }

  template <class Visit>
  void for_each_field(Visit visit) {
    visit("box_stretch", stretch.factors);
    visit("box_shear", stretch.shear, Kept::kUnlessZero);
    visit("box_last_shear", shear, Kept::kUnlessZero);
    visit("box_last_shear_push", shear_push, Kept::kUnlessZero);
    visit("box_shear_per_period", shear_per_period, Kept::kUnlessZero);
    visit("box_last_strain", strain);
    visit("box_last_push", push);
    visit("box_strain_per_period", strain_per_period);
    visit("box_trial_counts", trial_counts);
    visit("box_log_trial_sizes", log_trial_sizes);
  }
};

// A Monte Carlo move that awaits its verdict.
struct VolumeTrial {
  Stretch stretch_before;
  double energy_before;
  double log_volume;
  double threshold;
  int set;
  bool rejected;
};

// Each function is the work of one item, after the sums have been reduced. Every rank derives the same box.
template <class P>
struct BoxMoves {
  BoxCoupling coupling;
  std::uint64_t seed;
  Lattice<DoublePrecision> original;
  double uniform_energy;  // times the volume, like the next
  double uniform_virial;
  double fragments;
  bool books_work;  // on one rank
  bool shears;
  const StepControls<typename P::Real>* controls;
  const ScalarTotal* totals;
  ScalarSums sums;
  BoxState* state;
  VolumeTrial* trial;
  Lattice<P>* lattice;

  HOST_DEVICE void scale(int offset) const {
    const BoxConditions now = conditions();
    const bool has_inertia = coupling.kind() == Barostat::kParrinelloRahman;
    if (has_inertia) {
      kick_piston(now);
      apply(state->strain_per_period, state->shear_per_period);
    } else {
      apply(coupling.relaxation(now, random(offset)), coupling.shear_relaxation(now, random(offset, 1)));
    }
    state->push = now.push;
    state->shear_push = now.shear_push;
    book(-dot(now.push, state->strain) - dot(now.shear_push, state->shear));
  }

  // With half a kick on either side of the scaling, the pressure's noise and its response to the box stay in balance.
  // One kick a period would heat the piston.
  HOST_DEVICE void finish_piston() const {
    const BoxConditions now = conditions();
    kick_piston(now);
    book(-(dot(now.push - state->push, state->strain) + dot(now.shear_push - state->shear_push, state->shear)) / 2);
  }

  HOST_DEVICE void propose(int offset) const {
    // The first trials are as large as the thermal spread of a liquid's volume.
    constexpr double kTypicalCompressibility = 4e-5;
    constexpr double kLargestTrial = 0.02;
    RandomStream stream = random(offset);
    const int set = static_cast<int>(stream.uniform() * coupling.set_count());
    const double size = std::sqrt(kTypicalCompressibility * coupling.thermal_pressure(conditions())) *
                        std::exp(state->log_trial_sizes[set]);
    const double log_volume = std::fmin(size, kLargestTrial) * (2 * stream.uniform() - 1);
    *trial = {state->stretch, potential(), log_volume, std::log(stream.uniform()), set, false};
    apply(coupling.shared_out(set, log_volume), {});
  }

  HOST_DEVICE void judge() const {
    const double change = potential() - trial->energy_before;
    const double cost = change + coupling.work(trial->set, trial->stretch_before.factors, state->stretch.factors);
    trial->rejected =
        !(cost < kBoltzmann * controls->temperatures[0] * ((fragments + 1) * trial->log_volume - trial->threshold));
    trial->rejected ? set_stretch(trial->stretch_before) : book(change);

    // The adaptation dies away, so it leaves the ensemble exact.
    constexpr double kWantedRejections = 0.55;
    const double gain = 4 / (10 + ++state->trial_counts[trial->set]);
    state->log_trial_sizes[trial->set] += gain * (kWantedRejections - (trial->rejected ? 1 : 0));
  }

 private:
  [[nodiscard]] HOST_DEVICE double total(int quantity) const { return totals[quantity].value(sums.wide_scale); }
  [[nodiscard]] HOST_DEVICE RandomStream random(int offset, int subject = 0) const {
    return {seed, RandomUse::kBarostat, controls->step + offset, subject};
  }

  [[nodiscard]] HOST_DEVICE BoxConditions conditions() const {
    BoxConditions now{state->stretch.factors, {}, {}, controls->temperatures[0]};
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      const double virial = total(quantity::kVirial + axis) + uniform_virial / coupling.volume(now.stretch);
      now.push[axis] = total(quantity::kFragmentPressureVolume + axis) - 2 * virial;
      if (!shears) continue;
      now.shear_push[axis] =
          total(quantity::kFragmentPressureVolume + 3 + axis) - 2 * total(quantity::kVirial + 3 + axis);
    }
    return now;
  }

  [[nodiscard]] HOST_DEVICE double potential() const {
    double energy = uniform_energy / coupling.volume(state->stretch.factors);
    for (int term = 0; term < kEnergyPartCount; ++term) energy += total(term);
    return energy;
  }

  HOST_DEVICE void kick_piston(const BoxConditions& now) const {
    state->strain_per_period += coupling.half_kick(now);
    state->shear_per_period += coupling.shear_half_kick(now);
  }

  HOST_DEVICE void apply(Vec3d strain, Vec3d shear) const {
    constexpr double kLargestStrain = 0.1;
    const bool sane = norm(strain) < kLargestStrain && norm(shear) < kLargestStrain;
    if (!sane) sums.wide_scale.faults.raise(Fault::kBoxTooFast);
    const Stretch change{{std::exp(strain.x), std::exp(strain.y), std::exp(strain.z)}, shear};
    state->strain = sane ? strain : Vec3d{};
    state->shear = sane ? shear : Vec3d{};
    state->shear_recoil = sane ? change.inverse_shear() : Vec3d{};
    if (sane) set_stretch(change.after(state->stretch));
  }

  HOST_DEVICE void set_stretch(const Stretch& stretch) const {
    state->stretch = stretch;
    *lattice = Lattice<P>(original, stretch);
  }

  HOST_DEVICE void book(double work) const {
    if (books_work) sums.add(quantity::kCouplingWork, work, 0);
  }
};

// Undoes the last strain within each fragment. Slowing the fragments by as much conserves volume in phase space.
template <class P, class List>
struct RestoreFragments {
  using Real = typename P::Real;

  List fragments;
  MovingAtoms<P> atoms;
  const BoxState* box;
  bool slows_fragments;

  HOST_DEVICE void operator()(int i) const {
    fragments.visit(i, [&](const auto& fragment, const auto& slots) { apply(fragment, slots); });
  }

  template <class Fragment, std::size_t N>
  HOST_DEVICE void apply(const Fragment& fragment, const std::array<int, N>& slots) const {
    const Recoil<Real> recoil = box->recoil<Real>();
    FragmentState<P, N> state = atoms.load(slots);
    const Vec3<Real> centre = mass_weighted_mean(fragment, state.x);
    const Vec3<Real> slowing =
        slows_fragments ? recoil.of_velocity(mass_weighted_mean(fragment, state.v)) : Vec3<Real>{};
    Vectors<Real, N> moves;
    UNROLL for (int i = 0; i < Fragment::kAtoms; ++i) {
      moves[i] = recoil.of_vector(state.x[i] - centre);
      state.v[i] += slowing;
    }
    atoms.store(slots, fragment.size(), state, state.v, moves);
  }
};

}  // namespace tessera
