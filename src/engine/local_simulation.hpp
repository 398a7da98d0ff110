#pragma once

#include "core/box_stretch.hpp"
#include "engine/gather_profile.hpp"
#include "engine/minimisation/local_landscape.hpp"
#include "engine/output/whole_molecules.hpp"
#include "engine/schedule.hpp"
#include "engine/sharing.hpp"
#include "engine/simulation.hpp"
#include "engine/snapshot_atoms.hpp"

namespace tessera {

// One rank's part of a simulation.
template <class Platform>
class LocalSimulation final : public Simulation {
 public:
  explicit LocalSimulation(const Job& job) { parts_.emplace(job, sampling_); }

  void start_dynamics() override {
    system().populate_from_inputs();
    if (job().inputs.parameters.constrain_start) {
      schedule().search();
      integrator().constrain_start();
    }
    if (job().inputs.parameters.stepping != Stepping::kLeapFrog) step_velocities_back();
    schedule().search_and_balance();
  }

  void resume(const Snapshot& snapshot) override {
    const auto clock = snapshot.reals.find(kClockEntry);
    schedule().set_clock(snapshot.step,
                         clock != snapshot.reals.end() ? clock->second.at(0) : schedule().time_at_step_zero());
    integrator().restore(snapshot);
    if (system().vacuum()) system().vacuum()->restore(snapshot);
    plan().restore(snapshot);
    plan().follow(integrator().stretch());
    system().domain().balancer().restore(snapshot, plan().current().domains.grid);
    system().declared().restore(system().stream(), snapshot);
    for (const auto& provider : system().providers()) provider->restore(snapshot);
    system().populate(plan().current(), snapshot);
    schedule().search();
  }

  std::unique_ptr<Landscape> landscape(const std::optional<Snapshot>& start) override {
    if (start) {
      if (system().vacuum()) system().vacuum()->restore(*start);
      system().domain().balancer().restore(*start, job().plan.domains.grid);
      system().populate(job().plan, *start);
    } else {
      system().populate_from_inputs();
    }
    std::unique_ptr<Landscape> landscape;
    job().world.together([&] { landscape = std::make_unique<LocalLandscape<Platform>>(job(), system()); });
    return landscape;
  }

  [[nodiscard]] std::int64_t step() const override { return parts_->schedule.step(); }

  void advance_to(std::int64_t end) override {
    start_if_new();
    schedule().advance_to(end);
  }

  Measurement advance_and_measure(bool with_forces) override {
    start_if_new();
    Measurement measurement;
    schedule().advance_and_report(
        [&](const ForceSums<P>& forces) {
          if (with_forces) output([&] { measurement.forces = system().gather().forces(forces); });
        },
        [&] {
          output([&] {
            system().check_faults(step());
            measurement.observables = schedule().take_reports().value();
          });
        });
    return measurement;
  }

  std::optional<Measurement> evaluate(const Evaluation& request) override {
    start_if_new();
    system().check_faults(step());
    const ForceWork work{
        .prunes = schedule().prepare_step(), .reports = true, .nudge = request.nudge, .only = request.only};
    std::vector<Vec3d> forces;
    const std::optional<Observables> observables = system().evaluate(work, current_box(), [&] {
      if (request.forces) forces = system().gather().forces(system().forces());
    });
    if (!observables) return std::nullopt;
    return Measurement{*observables, std::move(forces)};
  }

  void set_sampling(Sampling sampling) override {
    flush_samples();
    sampling_ = std::move(sampling);
  }

  void flush_samples() override { schedule().take_reports(); }

  std::function<State()> set_aside_state(bool with_velocities) override {
    start_if_new();
    system().check_faults(step());
    // A wider vacuum rounds the positions, and a resumed run knows only the rounded ones.
    if (system().vacuum()) schedule().search_if_due();
    const Stretch stretch = integrator().stretch();
    typename Gather<typename Platform::Backend>::Fetch positions;
    decltype(positions) velocities = [] { return std::vector<Vec3d>(); };
    output([&] {
      positions = system().gather().set_aside_positions(stretch.of(system().box()));
      if (with_velocities) velocities = system().gather().set_aside_velocities();
    });
    return [=, box = stretch.of(job().inputs.state.box)] { return State{box, positions(), velocities()}; };
  }

  std::vector<Vec3d> whole_step_velocities() override {
    start_if_new();
    system().compute_forces({.prunes = schedule().prepare_step()}, false);
    return integrator().whole_step_velocities();
  }

  void step_velocities_back() override {
    schedule().search();
    system().compute_forces({.prunes = schedule().prepare_step()}, false);
    integrator().step_velocities_back();
    schedule().search();
  }

  Snapshot snapshot() override {
    start_if_new();
    Snapshot snapshot = snapshot_without_atoms();
    snapshot.step = schedule().searched_step().value();
    output([&] { store_atoms(system().gather().records(), snapshot); });
    system().domain().balancer().save(snapshot);
    return snapshot;
  }

  NamedValues states_of_forces() override { return system().declared().live(system().stream()); }

  void announce_checkpoint(std::int64_t step) override { system().declared().next_checkpoint = step; }
  [[nodiscard]] bool is_ended_by_a_force() override { return system().declared().ends_run; }

  void add_remarks(Inputs& inputs) override {
    std::ranges::copy(system().declared().notes, std::back_inserter(inputs.notes));
    std::ranges::copy(system().declared().warnings, std::back_inserter(inputs.warnings));
  }

  void set_state(State state, std::optional<double> time) override {
    start_if_new();
    flush_samples();
    const World& world = job().world;
    const std::optional<Stretch> stretch =
        stretch_between(job().inputs.state.box, world.from_root(state.box), job().inputs.parameters.shears());
    if (!stretch) throw SharedError("a simulation's box can only be stretched along x, y and z");
    if (world.is_root() && system().declared().needs_whole_molecules)
      WholeMolecules(job().inputs.system, false).apply(state);
    if (time = world.from_root(time); time)
      schedule().set_clock(step(), *time - static_cast<double>(step()) * job().inputs.parameters.time_step);

    if (!system().vacuum()) integrator().set_stretch(*stretch);
    const Vec3d* positions = upload(std::move(state.positions), new_positions_);
    const Vec3d* velocities = upload(std::move(state.velocities), new_velocities_);
    system().domain().move_atoms(system().stream(), stretch->of(system().box()), positions, velocities);
    system().build_virtual_sites();
    for (const auto& provider : system().providers()) provider->forget_positions(system().stream());
    schedule().search();
  }

  PendingCoupling pending_coupling() override {
    if (!has_pending_coupling()) return {};
    const CouplingState state = system().stream().download(integrator().coupling_state(), 1).front();
    return {state.scales, state.drifts};
  }

  void set_pending_coupling(const PendingCoupling& given) override {
    if (!has_pending_coupling()) return;
    CouplingState* state = integrator().coupling_state();
    const PendingCoupling pending = given;
    system().stream().for_each(1, [=] HOST_DEVICE(int /*item*/) {
      state->scales = pending.scales;
      state->drifts = pending.drifts;
    });
  }

  // Parameters are baked into many tables, so all are made anew.
  void set_parameters(const Inputs& inputs, const Plan& plan) override {
    start_if_new();
    flush_samples();
    schedule().search();
    Snapshot state = snapshot();
    const Job next{inputs, plan, job().world, job().transport};
    share_snapshot(next.world, state);
    parts_.reset();
    next.world.together([&] { parts_.emplace(next, sampling_); });

    // The new plan has its own lists and mesh, and a new thermostat or force starts as it would in a new run.
    Snapshot fresh = snapshot_without_atoms();
    state.reals.merge(fresh.reals);
    this->plan().save(state);
    resume(state);
  }

  Profile profile() override { return gather_profile(job().world, system()); }
  [[nodiscard]] std::size_t peak_gpu_bytes() const override { return Platform::peak_gpu_bytes(); }

 private:
  using P = typename Platform::Backend::Precision;
  using Vectors = typename Platform::Backend::template Buffer<Vec3d>;

  static constexpr const char* kClockEntry = "time_at_step_zero";

  struct Parts {
    Job job;
    AdaptivePlan plan{job.world, job.inputs, job.plan};
    LocalSystem<Platform> system{job, CouplingQuantities(job.inputs.parameters).end()};
    Integrator<Platform> integrator{job, system};
    Schedule<Platform> schedule;

    Parts(const Job& given, const Sampling& sampling) : job(given), schedule(job, system, integrator, plan, sampling) {}
  };

  const Job& job() { return parts_->job; }
  AdaptivePlan& plan() { return parts_->plan; }
  LocalSystem<Platform>& system() { return parts_->system; }
  Integrator<Platform>& integrator() { return parts_->integrator; }
  Schedule<Platform>& schedule() { return parts_->schedule; }

  Box current_box() { return integrator().stretch().of(job().inputs.state.box); }

  bool has_pending_coupling() {
    const StepWork work = plan().current().calendar.work(step());
    return work.rescale || work.remove_motion;
  }

  void start_if_new() {
    if (schedule().searched_step()) return;
    system().populate_from_inputs();
    schedule().search();
  }

  Snapshot snapshot_without_atoms() {
    Snapshot snapshot;
    if (const double time = schedule().time_at_step_zero(); time != job().inputs.parameters.time_at_step_zero)
      snapshot.reals[kClockEntry] = {time};
    integrator().save(snapshot);
    plan().save(snapshot);
    if (system().vacuum()) system().vacuum()->save(snapshot);
    system().declared().save(system().stream(), snapshot);
    for (const auto& provider : system().providers()) provider->save(snapshot);
    return snapshot;
  }

  // This rank's share of the root's values, in the backend's memory. Null if there are none.
  const Vec3d* upload(std::vector<Vec3d> values, Vectors& buffer) {
    if (job().world.from_root(values.empty())) return nullptr;
    system().stream().upload(system().gather().own_share(std::move(values)), buffer);
    return buffer.data();
  }

  template <class Work>
  void output(Work work) {
    system().timer().time_occasional(Phase::kOutput, system().stream(), work);
  }

  Sampling sampling_;
  std::optional<Parts> parts_;
  Vectors new_positions_, new_velocities_;
};

}  // namespace tessera
