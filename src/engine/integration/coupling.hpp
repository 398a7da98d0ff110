#pragma once

#include <algorithm>

#include "engine/integration/annealing.hpp"
#include "engine/integration/carried_state.hpp"
#include "engine/integration/degrees_of_freedom.hpp"
#include "engine/integration/start_digest.hpp"
#include "engine/step_work.hpp"
#include "engine/system_sums.hpp"
#include "physics/rigid_motion.hpp"
#include "physics/thermostats.hpp"

namespace tessera {

// Where the coupling's sums lie, after the reported quantities.
struct CouplingQuantities {
  int temperature_groups = 0;
  int baths = 0;
  int motion_groups = 0;
  int rotating_groups = 0;
  bool whole_steps = false;  // temperatures are those of the velocities midway through the kick
  bool shears = false;

  explicit CouplingQuantities(const RunParameters& parameters)
      : temperature_groups(
            parameters.temperature_groups() ? static_cast<int>(parameters.temperature_groups()->names.size()) : 0),
        baths(parameters.thermostat ? static_cast<int>(parameters.thermostat->baths.size()) : 0),
        motion_groups(parameters.motion_removal ? static_cast<int>(parameters.motion_removal->groups.names.size()) : 0),
        rotating_groups(motion_groups > 0 && parameters.motion_removal->angular ? motion_groups : 0),
        whole_steps(parameters.stepping == Stepping::kVerlet),
        shears(parameters.shears()) {
    if (whole_steps) temperature_groups = std::max(temperature_groups, 1);
  }

  [[nodiscard]] HOST_DEVICE int reported_end() const { return quantity::kGroupKinetic + temperature_groups; }
  [[nodiscard]] HOST_DEVICE int kinetic(int bath) const { return reported_end() + bath; }
  [[nodiscard]] HOST_DEVICE int momentum(int group) const { return kinetic(baths) + 3 * group; }
  [[nodiscard]] HOST_DEVICE int moments(int group) const {
    return momentum(motion_groups) + 2 * MassMoments::kCount * group;
  }
  [[nodiscard]] int end() const { return moments(rotating_groups); }

  // The first and the end of those that a step sums, for one reduction. Any others between them are zero.
  [[nodiscard]] std::pair<int, int> summed_in(StepWork work) const {
    const int first = work.energies ? 0 : work.sum_kinetic ? kinetic(0) : momentum(0);
    if (work.sum_momentum) return {first, moments(0)};
    if (work.sum_kinetic) return {first, momentum(0)};
    return {first, work.reports ? reported_end() : work.energies ? quantity::kWithEnergies : first};
  }
};

// What a graph cannot be told through its arguments. The host sets it before a sequence of steps.
template <class Real>
struct StepControls {
  std::int64_t step;
  std::array<double, kMaxAtomGroups> temperatures;
  std::array<LangevinKick<Real>, kMaxAtomGroups> kicks;
};

// By group: what the next update is to apply, and what Nose-Hoover remembers.
struct CouplingState {
  std::array<double, kMaxAtomGroups> scales{};
  std::array<double, kMaxAtomGroups> frictions{};
  std::array<Vec3d, kMaxAtomGroups> drifts{};
  std::array<ChainFrictions, kMaxAtomGroups> chains{};

  template <class Visit>
  void for_each_field(Visit visit) {
    visit("thermostat_scales", scales);
    visit("thermostat_frictions", frictions);
    visit("centre_of_mass_velocities", drifts);
    visit("thermostat_chains", chains, Kept::kUnlessZero);
  }
};

// The update's side of the coupling.
template <class Real>
struct CouplingView {
  CouplingQuantities quantities;
  std::uint64_t seed;
  const StepControls<Real>* controls;
  const std::uint8_t* bath_of_atom;  // or its temperature group, without a thermostat
  const std::uint8_t* motion_group_of_atom;
  const CouplingState* state;

  [[nodiscard]] HOST_DEVICE Vec3<Real> apply(StepWork work, int atom, Vec3<Real> velocity) const {
    if (work.remove_motion) velocity -= state->drifts[motion_group_of_atom[atom]].template as<Real>();
    return work.rescale ? static_cast<Real>(state->scales[bath_of_atom[atom]]) * velocity : velocity;
  }

  [[nodiscard]] HOST_DEVICE auto draw_kick(StepWork work, int atom, Real mass) const {
    const LangevinKick<Real> kick = controls->kicks[quantities.baths > 1 ? bath_of_atom[atom] : 0];
    return kick.draw(mass, {seed, RandomUse::kLangevin, controls->step + work.offset, atom});
  }

  HOST_DEVICE void measure(StepWork work, int atom, Real mass, Vec3<Real> before, Vec3<Real> velocity,
                           const ScalarSums& sums, int work_item) const {
    const Vec3<Real> thermal = quantities.whole_steps ? Real{0.5} * (before + velocity) : velocity;
    if (work.sum_kinetic) sums.add(quantities.kinetic(bath_of_atom[atom]), mass * norm2(thermal) / 2, work_item);
    if (work.sum_momentum)
      add_vector(sums, quantities.momentum(motion_group_of_atom[atom]), mass * velocity, work_item);
  }
};

// The thermostat and the removal of centre-of-mass motion. Every rank derives the same factors from the same totals.
template <class B>
class Coupling {
 public:
  using Real = typename B::Precision::Real;
  using Stream = typename B::Stream;

  Coupling(const System& system, const RunParameters& parameters) : parameters_(parameters), quantities_(parameters) {
    if (const AtomGroups* groups = parameters.temperature_groups())
      bath_of_atom_ = Buffer<std::uint8_t>(groups->of_atom);
    if (parameters.thermostat) set_up_baths(system, *parameters.thermostat);
    if (parameters.motion_removal) set_up_motion_groups(system, parameters.motion_removal->groups);
  }

  [[nodiscard]] const StepControls<Real>* controls() const { return controls_.data(); }

  [[nodiscard]] CarriedState<B, CouplingState>& state() { return state_; }

  [[nodiscard]] CouplingView<Real> view() const {
    return {quantities_, seed_, controls(), bath_of_atom_.data(), motion_group_of_atom_.data(), state_.live()};
  }

  void set_controls(Stream& stream, std::int64_t step, int prune_interval) {
    // Where a sequence starts depends on the outputs, but the step of the last prune does not.
    const double time = parameters_.time_at(step - step % prune_interval);
    StepControls<Real> values{step, {}, {}};
    for (std::size_t i = 0; i < heat_baths_.size(); ++i) {
      values.temperatures[i] = bath_temperature(heat_baths_[i], time);
      values.kicks[i] = {strength(heat_baths_[i]), values.temperatures[i]};
    }
    StepControls<Real>* controls = controls_.data();
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) { *controls = values; });
  }

  // Turns this step's totals into the next step's factors.
  void prepare(Stream& stream, StepWork work, SystemSums<B>& sums) {
    const CouplingQuantities quantities = quantities_;
    const ScalarTotal* totals = sums.totals();
    const WideScale wide_scale = sums.wide_scale();
    CouplingState* state = state_.live();
    if (work.sum_kinetic) {
      const BathCoupling* baths = baths_.data();
      const StepControls<Real>* controls = controls_.data();

      const std::uint64_t seed = seed_;
      stream.for_each(quantities.baths, [=] HOST_DEVICE(int i) {
        const double kinetic = totals[quantities.kinetic(i)].value(wide_scale);
        const RandomStream random(seed, RandomUse::kThermostat, controls->step + work.offset, i);
        state->scales[i] =
            baths[i].scale(kinetic, controls->temperatures[i], state->frictions[i], state->chains[i], random);
      });
    }
    if (work.sum_momentum) {
      const Vec3d* masses = group_masses_.data();

      stream.for_each(quantities.motion_groups, [=] HOST_DEVICE(int i) {
        const ScalarTotal* p = totals + quantities.momentum(i);
        for (int axis = 0; axis < 3; ++axis)
          state->drifts[i][axis] = (masses[i][axis] > 0 ? 1 / masses[i][axis] : 0) * p[axis].value(wide_scale);
      });
    }
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  // A time constant of zero gives infinity, which is instant coupling.
  [[nodiscard]] double strength(const HeatBath& bath) const {
    return bath.time_constant < 0 ? 0 : interval_ * parameters_.time_step / bath.time_constant;
  }

  void set_up_baths(const System& system, const ThermostatParameters& thermostat) {
    seed_ = random_key(parameters_, thermostat.seed);
    interval_ = thermostat.interval;
    heat_baths_ = thermostat.baths;
    std::vector<BathCoupling> baths;
    for (const double degrees : degrees_of_freedom(system, parameters_))
      baths.push_back({thermostat.kind, degrees, strength(heat_baths_[baths.size()]), thermostat.chain_length});
    baths_ = Buffer<BathCoupling>(baths);
  }

  void set_up_motion_groups(const System& system, const AtomGroups& groups) {
    group_masses_ = Buffer<Vec3d>(drifting_masses(system, parameters_));
    motion_group_of_atom_ = Buffer<std::uint8_t>(groups.of_atom);
  }

  const RunParameters& parameters_;

  CouplingQuantities quantities_;
  std::uint64_t seed_ = 0;
  int interval_ = 0;
  std::vector<HeatBath> heat_baths_;
  Buffer<StepControls<Real>> controls_ = Buffer<StepControls<Real>>(1);
  Buffer<BathCoupling> baths_;
  Buffer<Vec3d> group_masses_;  // that drift along each axis
  Buffer<std::uint8_t> bath_of_atom_, motion_group_of_atom_;
  CarriedState<B, CouplingState> state_;
};

}  // namespace tessera
