#pragma once

#include "engine/gather_profile.hpp"
#include "engine/minimisation/local_landscape.hpp"
#include "engine/outside_moves.hpp"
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
    step_velocities_back();
    schedule().search();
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

  void take_over(State state, std::int64_t step) override {
    schedule().set_clock(step, schedule().time_at_step_zero());
    PendingCoupling none;
    none.scales.fill(1);
    moves().set_pending_coupling(none);
    set_state(std::move(state), std::nullopt);
    step_velocities_back();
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
    const bool puts_off = request.may_put_off_search && can_put_off_search();
    const ForceWork work{.prunes = puts_off ? schedule().prepare_forces() : schedule().prepare_step(),
                         .reports = true,
                         .nudge = request.nudge,
                         .only = request.only};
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

  Snapshot snapshot() override {
    Snapshot snapshot = snapshot_of_search_without_atoms();
    output([&] { store_atoms(system().gather().records(), snapshot); });
    return snapshot;
  }

  // A search that a caller brings about follows a check for faults, and gives as good a start. Only one that falls due
  // may take in atoms that have blown up, so the copy waits for that.
  std::function<Snapshot()> set_aside_snapshot() override {
    fetch_set_aside_ = [this] { return snapshot(); };
    schedule().before_next_due_search([this] { fetch_set_aside_ = copy_snapshot(); });
    return [this] { return fetch_set_aside_(); };
  }

  Walker walker(bool may_stay_on_device) override {
    if (!may_stay_on_device || system().vacuum()) return {state(true), moves().pending_coupling()};
    start_if_new();
    return moves().lend_atoms();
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
    moves().set_state(std::move(state), time);
  }

  void take_in(Walker walker, double velocity_factor) override {
    start_if_new();
    flush_samples();
    moves().take_in(std::move(walker), velocity_factor);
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

  // A stage of copy_snapshot. nvcc allows a kernel's lambda only in a public function.
  void set_records_aside() {
    const auto records = system().domain().records();
    records_set_aside_.resize(records.size());
    auto* copies = records_set_aside_.data();
    system().stream().for_each(records.size(), [=] HOST_DEVICE(int i) { copies[i] = records[i]; });
  }

 private:
  using P = typename Platform::Backend::Precision;

  static constexpr const char* kClockEntry = "time_at_step_zero";

  struct Parts {
    Job job;
    AdaptivePlan plan{job.world, job.inputs, job.plan};
    LocalSystem<Platform> system{job, CouplingQuantities(job.inputs.parameters).end()};
    Integrator<Platform> integrator{job, system};
    Schedule<Platform> schedule;
    OutsideMoves<Platform> moves{job, plan, system, integrator, schedule};

    Parts(const Job& given, const Sampling& sampling) : job(given), schedule(job, system, integrator, plan, sampling) {}
  };

  const Job& job() { return parts_->job; }
  AdaptivePlan& plan() { return parts_->plan; }
  LocalSystem<Platform>& system() { return parts_->system; }
  Integrator<Platform>& integrator() { return parts_->integrator; }
  Schedule<Platform>& schedule() { return parts_->schedule; }
  OutsideMoves<Platform>& moves() { return parts_->moves; }

  Box current_box() { return integrator().stretch().of(job().inputs.state.box); }

  // A halo has no margin for another step. In the other cases a checkpoint would search, and so change the result.
  bool can_put_off_search() {
    return job().world.size() == 1 && !system().vacuum() && job().inputs.parameters.stepping == Stepping::kLeapFrog;
  }

  // For a start whose velocities may belong to its positions.
  void step_velocities_back() {
    if (job().inputs.parameters.stepping == Stepping::kLeapFrog) return;
    schedule().search();
    system().compute_forces({.prunes = schedule().prepare_step()}, false);
    integrator().step_velocities_back();
    schedule().search();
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

  Snapshot snapshot_of_search_without_atoms() {
    start_if_new();
    Snapshot snapshot = snapshot_without_atoms();
    snapshot.step = schedule().searched_step().value();
    system().domain().balancer().save(snapshot);
    return snapshot;
  }

  std::function<Snapshot()> copy_snapshot() {
    if (job().world.size() > 1) return [whole = snapshot()] { return whole; };
    Snapshot begun = snapshot_of_search_without_atoms();
    set_records_aside();
    return [this, begun = std::move(begun)] {
      Snapshot snapshot = begun;
      store_atoms(system().gather().in_input_order(records_set_aside_.data()), snapshot);
      return snapshot;
    };
  }

  template <class Work>
  void output(Work work) {
    system().timer().time_occasional(Phase::kOutput, system().stream(), work);
  }

  Sampling sampling_;
  std::optional<Parts> parts_;
  typename Platform::Backend::template Buffer<AtomRecord<P>> records_set_aside_;
  std::function<Snapshot()> fetch_set_aside_;
};

}  // namespace tessera
