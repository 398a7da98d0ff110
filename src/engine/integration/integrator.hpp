#pragma once

#include "core/device_load.hpp"
#include "decomposition/local_terms.hpp"
#include "engine/forces/free_energy/results.hpp"
#include "engine/integration/constraint_errors.hpp"
#include "engine/integration/half_kick.hpp"
#include "engine/integration/kept_atoms.hpp"
#include "engine/integration/leap_frog.hpp"
#include "engine/integration/networks/network_update.hpp"
#include "engine/integration/pressure_coupling.hpp"
#include "engine/integration/rotation_removal.hpp"
#include "engine/integration/step_records.hpp"
#include "engine/local_system.hpp"
#include "model/snapshot_stretch.hpp"

namespace tessera {

// Moves a rank's atoms, and the box.
template <class Platform>
class Integrator {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Fragments = LocalTerms<B, FragmentKinds<Real>>;

  Integrator(const Job& job, LocalSystem<Platform>& system)
      : system_(system),
        stream_(system.stream()),
        sums_(system.sums()),
        first_box_(job.inputs.state.box),
        time_step_(job.inputs.parameters.time_step),
        start_digest_(job.inputs.parameters.start_digest),
        fragments_(system.context()),
        coupling_(job.inputs.system, job.inputs.parameters),
        records_(sums_.size(), coupling_.view().quantities.baths) {
    if (job.inputs.parameters.free_energy) free_energy_.emplace(job.inputs);
    if (const NetworkTables tables(job.inputs.system); tables.sets.size() > 0)
      networks_.emplace(job, tables, system.domain(), stream_);
    if (const std::optional<BarostatParameters>& barostat = job.inputs.parameters.barostat) {
      pressure_.emplace(job, *barostat, system.uniform_terms(), fragments_.size_in_system(), coupling_.controls(),
                        sums_, system.domain());
    }
    if (coupling_.view().quantities.rotating_groups > 0) {
      rotation_.emplace(job.inputs.system, coupling_.view(), system.domain(), sums_);
      if (!system.vacuum()) system.declared().needs_whole_molecules = true;
    }
  }

  void search(const Plan& plan, std::int64_t step) {
    sums_.keep_for_snapshot(stream_);
    coupling_.state().keep_for_snapshot(stream_);
    if (pressure_) pressure_->state().keep_for_snapshot(stream_);
    system_.search(plan, step, fragments_);
    if (plan.calendar.mesh_interval > 1) kept_.make_room(system_.domain().atoms());
    if (networks_) networks_->rebuild();
    if (pressure_) pressure_->rebuild();
    if (rotation_) rotation_->rebuild();
  }

  void constrain_start() {
    stream_.for_each(fragments_.size(), ConstrainStart<P, typename Fragments::List>{fragments_.list(), moving_atoms()});
    if (networks_) networks_->constrain_start(network_step());
    system_.build_virtual_sites();
  }

  // These two use up the forces.
  void step_velocities_back() { half_kick(false); }

  // On the root. The atoms keep those that they have.
  std::vector<Vec3d> whole_step_velocities() {
    kept_.make_room(system_.domain().atoms());
    kept_.save(stream_, system_.domain().atoms());
    half_kick(true);
    std::vector<Vec3d> velocities = system_.gather().velocities();
    kept_.restore(stream_, system_.domain().atoms());
    return velocities;
  }

  void begin_sequence(std::int64_t step, const std::vector<StepWork>& sequence, const Calendar& calendar) {
    if (std::ranges::any_of(sequence, &StepWork::needs_controls))
      coupling_.set_controls(stream_, step, calendar.prune_interval);
    for (const StepWork work : sequence) {
      if (work.reports) records_.expect(step + work.offset);
    }
  }

  // How many more steps can report before their reports must be taken.
  [[nodiscard]] int room_for_reports() const { return records_.room(); }

  // Of the steps since the last call. If there are any, it waits for the stream.
  std::vector<EnergySample> take_reports() {
    std::vector<EnergySample> reports;
    for (StepRecord& record : records_.take(stream_)) {
      Observables observables =
          system_.observables(record.totals, (pressure_ ? record.stretch : fixed_stretch_).of(first_box_));
      add_constraint_sums(record.totals, observables);
      const CouplingQuantities quantities = coupling_.view().quantities;
      add_kinetic_sums(record.totals, quantities.temperature_groups, quantities.whole_steps, observables);
      if (free_energy_) free_energy_->add_slopes_of_update(record.totals, observables);
      observables.strain_per_period = record.strain_per_period;
      observables.shear_per_period = record.shear_per_period;
      observables.scales = std::move(record.scales);
      observables.frictions = std::move(record.frictions);
      reports.push_back({record.step, std::move(observables)});
    }
    return reports;
  }

  void advance(StepWork work) {
    system_.timer().time(Phase::kUpdate, stream_, [&] { update(work); });
  }

  // The device decides, so the host has nothing to wait for.
  void try_volume(StepWork work) {
    system_.sum_energies();
    pressure_->propose(stream_, work);
    restore_fragments(false);
    system_.build_virtual_sites();
    system_.sum_energies();
    pressure_->judge(stream_);
  }

  // What has been done to the box so far. If there is a barostat, this waits for the stream.
  [[nodiscard]] Stretch stretch() const { return pressure_ ? pressure_->stretch(stream_) : fixed_stretch_; }

  void set_stretch(const Stretch& stretch) {
    fixed_stretch_ = stretch;
    if (pressure_) pressure_->set_stretch(stream_, stretch);
    system_.domain().stretch_box(stream_, stretch);
  }

  [[nodiscard]] CouplingState* coupling_state() { return coupling_.state().live(); }

  // As of the last search.
  void save(Snapshot& snapshot) {
    snapshot.integers[kStartDigestEntry] = {static_cast<std::int64_t>(start_digest_)};
    sums_.save(stream_, snapshot);
    coupling_.state().save(stream_, snapshot);
    store_stretch(fixed_stretch_, "box", snapshot);
    if (pressure_) pressure_->state().save(stream_, snapshot);
  }

  void restore(const Snapshot& snapshot) {
    sums_.restore(stream_, snapshot);
    coupling_.state().restore(stream_, snapshot);
    if (pressure_) pressure_->state().restore(stream_, snapshot);
    if (snapshot.reals.contains("box_stretch")) set_stretch(stored_stretch("box", snapshot));
  }

 private:
  void update(StepWork work) {
    if (work.remove_motion && rotation_) rotation_->apply(stream_);
    StepWork in_earnest = work;
    if (work.energies && work.slow_weight != 1) {
      rehearse(work);
      in_earnest.energies = false;
    }
    move(in_earnest, system_.forces(), work.reports);
    if (work.reports) sum_constraint_errors();
    const auto [first, end] = coupling_.view().quantities.summed_in(work);
    if (end > first) sums_.reduce(stream_, first, end - first);
    if (work.reports) {
      records_.append(stream_, sums_, coupling_.state().live(), pressure_ ? pressure_->state().live() : nullptr,
                      work.rescale);
    }
    coupling_.prepare(stream_, work, sums_);
    if (work.scale_box || work.finish_piston) pressure_->couple(stream_, work);
    if (work.scale_box) restore_fragments(true);
    system_.build_virtual_sites();
  }

  // The constraints' forces belong in the pressure as they would be without the slow forces' extra weight. So a step
  // with the true forces sums them, and is taken back.
  void rehearse(StepWork work) {
    kept_.save(stream_, system_.domain().atoms());
    move({.energies = true}, system_.true_forces(work.slow_weight), work.reports);
    kept_.restore(stream_, system_.domain().atoms());
  }

  void move(StepWork work, const ForceSums<P>& forces, bool sums_slopes) {
    if (!networks_) return move_fragments(stream_, work, forces);
    move_fragments(networks_->fork(), work, forces);
    networks_->advance({{}, moving_atoms(), forces, coupling_.view(), sums_.sums(), work}, system_.now(), sums_slopes);
    networks_->join();
  }

  void sum_constraint_errors() {
    stream_.for_each_batched(fragments_.size(), ConstraintErrors<P, typename Fragments::List>{
                                                    fragments_.list(), system_.domain().atoms().particles(),
                                                    system_.domain().lattice(), sums_.sums()});
  }

  void move_fragments(typename B::Stream& stream, StepWork work, const ForceSums<P>& forces) {
    if (work.langevin) {
      work.is_plain() ? leap_frog<true, true>(stream, work, forces) : leap_frog<true, false>(stream, work, forces);
    } else {
      work.is_plain() ? leap_frog<false, true>(stream, work, forces) : leap_frog<false, false>(stream, work, forces);
    }
  }

  template <bool kLangevin, bool kPlain>
  void leap_frog(typename B::Stream& stream, StepWork work, const ForceSums<P>& forces) {
    const bool admits_next = may_idle_in_room(system_.domain().atoms().home_slots());
    const auto launch = [&]<class List>(int count, const List& list) {
      const LeapFrog<P, List, kLangevin, kPlain> body{list, moving_atoms(), forces, coupling_.view(), sums_.sums(),
                                                      work};
      stream.for_each_batched(count, body, admits_next);
    };
    // Water alone needs half the registers. That is worth a launch once the GPU cannot hold all threads at a time.
    constexpr int kManyWaters = 60000;
    const typename Fragments::List all = fragments_.list();
    if constexpr (kPlain && B::kOnGpu) {
      if (const TermList<RigidWater<Real>> waters = waters_of(all); waters.size() > kManyWaters) {
        launch(all.size() - waters.size(), all);
        return launch(waters.size(), waters);
      }
    }
    launch(all.size(), all);
  }

  static TermList<RigidWater<Real>> waters_of(const typename Fragments::List& all) {
    const int others = all.ends.front();
    return {all.terms + others, {all.size() - others}, {std::get<const RigidWater<Real>*>(all.parameters)}};
  }

  void half_kick(bool forwards) {
    stream_.for_each(fragments_.size(), HalfKick<P, typename Fragments::List>{fragments_.list(), moving_atoms(),
                                                                              system_.forces(), forwards});
    if (networks_) networks_->half_kick(network_step(), forwards);
  }

  void restore_fragments(bool slows_fragments) {
    stream_.for_each(fragments_.size(),
                     RestoreFragments<P, typename Fragments::List>{fragments_.list(), moving_atoms(),
                                                                   pressure_->state().live(), slows_fragments});
    if (networks_) networks_->restore(network_step(), pressure_->state().live());
  }

  typename NetworkUpdate<B>::Step network_step() {
    return {{}, moving_atoms(), system_.forces(), coupling_.view(), sums_.sums(), {}};
  }

  MovingAtoms<P> moving_atoms() {
    LocalAtoms<B>& atoms = system_.domain().atoms();
    return {atoms.particles(),
            atoms.velocities(),
            atoms.clusters().atoms,
            system_.domain().lattice(),
            static_cast<Real>(time_step_),
            static_cast<Real>(1 / time_step_),
            sums_.wide_scale().faults};
  }

  LocalSystem<Platform>& system_;
  typename B::Stream& stream_;
  SystemSums<B>& sums_;
  Box first_box_;
  double time_step_;
  Stretch fixed_stretch_;  // without a barostat
  std::uint64_t start_digest_;
  Fragments fragments_;
  Coupling<B> coupling_;
  StepRecords<B> records_;
  std::optional<FreeEnergyReader> free_energy_;
  KeptAtoms<B> kept_;
  std::optional<NetworkUpdate<B>> networks_;
  std::optional<PressureCoupling<B>> pressure_;
  std::optional<RotationRemoval<B>> rotation_;
};

}  // namespace tessera
