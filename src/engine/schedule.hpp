// The step schedule: one for the CPU and the GPU, and for every rank.
#pragma once

#include <limits>

#include "engine/gather_profile.hpp"
#include "engine/integration/integrator.hpp"
#include "engine/minimisation/local_landscape.hpp"
#include "engine/planning/adaptive_plan.hpp"
#include "engine/simulation.hpp"
#include "engine/snapshot_atoms.hpp"

namespace tessera {

template <class Platform>
class Schedule final : public Simulation {
 public:
  explicit Schedule(const Job& job)
      : job_(job),
        plan_(job.inputs, job.plan),
        system_(job, CouplingQuantities(job.inputs.parameters).end()),
        integrator_(job, system_),
        uses_graphs_(
            (job.world.size() == 1 || !job.transport.needs_host()) &&
            std::ranges::all_of(system_.external(), [](const auto& force) { return force.can_be_captured(); })) {}

  std::optional<Measurement> evaluate() override {
    system_.populate_from_inputs();
    search();
    std::vector<Vec3d> forces;
    const std::optional<Observables> observables =
        system_.evaluate(job_.inputs.state.box, [&] { forces = system_.gather().forces(system_.forces()); });
    if (!observables) return std::nullopt;
    return Measurement{*observables, std::move(forces)};
  }

  double external_energy(int atom, Vec3d shift) override {
    return system_.evaluate_external({atom, shift}, [] {});
  }

  std::vector<Vec3d> external_forces() override {
    std::vector<Vec3d> forces;
    system_.evaluate_external({}, [&] { forces = system_.gather().forces(system_.forces()); });
    return forces;
  }

  std::unique_ptr<Landscape> landscape(const std::optional<Snapshot>& start) override {
    return std::make_unique<LocalLandscape<Platform>>(job_, system_, start);
  }

  void start_dynamics() override {
    system_.populate_from_inputs();
    for (auto& force : system_.external()) force.start_at(system_.stream(), step_);
    if (job_.inputs.parameters.constrain_start) {
      search();
      integrator_.constrain_start();
    }
    search_and_balance();
  }

  void resume(const Snapshot& snapshot) override {
    step_ = snapshot.step;
    integrator_.restore(snapshot);
    plan_.restore(snapshot);
    plan_.follow(integrator_.stretch());
    system_.domain().balancer().restore(snapshot, plan_.current().domains.grid);
    for (auto& force : system_.external()) force.restore(system_.stream(), snapshot);
    system_.populate(plan_.current(), stored_atoms<typename Platform::Backend::Precision>(snapshot));
    search();
  }

  [[nodiscard]] std::int64_t step() const override { return step_; }

  void advance_to(std::int64_t end) override {
    while (step_ < end) {
      const bool timed = begin_sequence(end);
      const auto take_steps = [&] {
        for (const StepWork work : sequence_) {
          system_.compute_forces({work.prune, true}, work.energies);
          integrator_.advance(work);
          if (work.try_volume) integrator_.try_volume(work);
        }
      };
      if (!uses_graphs_) {
        take_steps();
      } else {
        timed ? graphs_.run_once(system_.stream(), take_steps) : graphs_.run(system_.stream(), sequence_, take_steps);
      }
    }
  }

  Measurement advance_and_measure(bool with_forces) override {
    const Box box = job_.inputs.state.box.stretched(integrator_.stretch());
    begin_sequence(step_ + 1);
    StepWork work = sequence_.front();
    work.energies = true;

    Measurement measurement;
    system_.compute_forces({work.prune, true}, work.energies);
    if (with_forces) output([&] { measurement.forces = system_.gather().forces(system_.forces()); });
    integrator_.advance(work);
    output([&] {
      system_.check_faults(step_);
      measurement.observables = system_.observables(box);
    });
    if (work.try_volume) integrator_.try_volume(work);
    return measurement;
  }

  State state(bool with_velocities) override {
    system_.check_faults(step_);
    const Vec3d stretch = integrator_.stretch();
    State state{job_.inputs.state.box.stretched(stretch), {}, {}};
    output([&] {
      state.positions = system_.gather().positions(job_.plan.domains.box.stretched(stretch));
      if (with_velocities) state.velocities = system_.gather().velocities();
    });
    return state;
  }

  std::vector<AtomForce> largest_plugin_forces() override {
    std::vector<AtomForce> forces;
    for (auto& force : system_.external()) forces.push_back(force.largest_force(system_.stream()));
    return forces;
  }

  Snapshot snapshot() override {
    Snapshot snapshot;
    snapshot.step = searched_step_;
    output([&] { store_atoms(system_.gather().records(), snapshot); });
    integrator_.save(snapshot);
    plan_.save(snapshot);
    system_.domain().balancer().save(snapshot);
    for (const auto& force : system_.external()) force.save(snapshot);
    return snapshot;
  }

  Profile profile() override { return gather_profile(job_.world, system_); }
  [[nodiscard]] std::size_t peak_gpu_bytes() const override { return Platform::peak_gpu_bytes(); }

 private:
  // A sequence is a run of steps up to the next regular prune, and so has no search within it and no need for the host.
  // Returns whether it is timed.
  bool begin_sequence(std::int64_t latest_end) {
    const Calendar& calendar = plan_.current().calendar;
    if (calendar.searches(step_) && step_ != searched_step_) search_and_balance();
    const std::int64_t end = std::min(latest_end, next_multiple(step_, calendar.prune_interval));
    sequence_ = calendar.sequence(step_, end);
    sequence_.front().prune |= step_ == searched_step_;
    integrator_.begin_sequence(step_, sequence_, calendar);
    const std::int64_t period = std::exchange(step_, end) / calendar.prune_interval;
    return system_.timer().begin_steps(system_.stream(), period, static_cast<int>(sequence_.size()));
  }

  // A slight imbalance can wait for the next search. A larger one is worth searching again for, while that helps.
  void search_and_balance() {
    constexpr double kSlight = 0.025;
    constexpr double kLeastGain = 0.9;
    const auto& balancer = system_.domain().balancer();
    search();
    for (double before = std::numeric_limits<double>::max();
         balancer.excess() > kSlight && balancer.excess() < kLeastGain * before;) {
      before = balancer.excess();
      search();
    }
  }

  void search() {
    if (job_.inputs.parameters.barostat) {
      const Vec3d stretch = integrator_.stretch();
      check_box(job_.plan.domains.box.stretched(stretch), job_.plan.pairs.parameters.cutoff, step_);
      if (plan_.follow(stretch)) graphs_.clear();
    }
    searched_step_ = step_;
    graphs_.across_search([&] { integrator_.search(plan_.current(), step_); });
  }

  template <class Work>
  void output(Work work) {
    system_.timer().time_occasional(Phase::kOutput, system_.stream(), work);
  }

  Job job_;
  AdaptivePlan plan_;
  std::int64_t step_ = job_.plan.calendar.first_step;
  std::int64_t searched_step_ = step_;
  std::vector<StepWork> sequence_;
  LocalSystem<Platform> system_;
  Integrator<Platform> integrator_;
  bool uses_graphs_;
  typename Platform::template Graphs<std::vector<StepWork>> graphs_{job_.world, job_.transport};
};

}  // namespace tessera
