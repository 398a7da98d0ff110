#pragma once

#include <limits>

#include "core/box_stretch.hpp"
#include "engine/output/whole_molecules.hpp"
#include "engine/schedule.hpp"
#include "engine/walker.hpp"

namespace tessera {

// Gives a started simulation other atoms than its steps would: a state, or a walker from another simulation.
template <class Platform>
class OutsideMoves {
 public:
  OutsideMoves(const Job& job, AdaptivePlan& plan, LocalSystem<Platform>& system, Integrator<Platform>& integrator,
               Schedule<Platform>& schedule)
      : job_(job), plan_(plan), system_(system), integrator_(integrator), schedule_(schedule) {}

  void set_state(State state, std::optional<double> time) {
    const World& world = job_.world;
    const std::optional<Stretch> stretch =
        stretch_between(job_.inputs.state.box, world.from_root(state.box), job_.inputs.parameters.shears());
    if (!stretch) throw SharedError("a simulation's box can only be stretched along x, y and z");
    make_whole_if_needed(state);
    if (time = world.from_root(time); time)
      schedule_.set_clock(schedule_.step(),
                          *time - static_cast<double>(schedule_.step()) * job_.inputs.parameters.time_step);
    const Vec3d* positions = upload(std::move(state.positions), new_positions_);
    const Vec3d* velocities = upload(std::move(state.velocities), new_velocities_);
    move_atoms(*stretch, stretch->of(system_.box()), positions, velocities);
  }

  // The atoms stay in the backend's memory.
  Walker lend_atoms() {
    // The simulation that got the last may not have read it yet.
    if (lent_atoms_.use_count() != 1) lent_atoms_ = std::make_shared<WalkersAtoms>();
    const Stretch stretch = integrator_.stretch();
    system_.gather().put_positions(stretch.of(system_.box()), lent_atoms_->positions);
    system_.gather().put_velocities(lent_atoms_->velocities);
    system_.check_faults(schedule_.step());  // which waits, so that any stream may read them
    return {{stretch.of(job_.inputs.state.box), {}, {}}, pending_coupling(), lent_atoms_};
  }

  void take_in(Walker walker, double velocity_factor) {
    PendingCoupling pending = job_.world.from_root(walker.pending);
    for (Vec3d& drift : pending.drifts) drift = velocity_factor * drift;
    set_pending_coupling(pending);

    // Boxes from different files have the same shape only to their rounding, so the atoms keep their fractions.
    const Box& first = job_.inputs.state.box;
    const Box box = job_.world.from_root(walker.state.box);
    const Stretch stretch =
        stretch_between(first, box, job_.inputs.parameters.shears(), std::numeric_limits<double>::infinity()).value();
    Box cell = stretch.of(system_.box());
    if (const Box fitted = stretch.of(first); fitted != box) {
      for (Vec3d& vector : cell.vectors) vector = box.to_cartesian(fitted.to_fractional(vector));
    }

    const auto* lent = static_cast<const WalkersAtoms*>(walker.on_device.get());
    const Vec3d* positions = lent != nullptr ? lent->positions.data() : nullptr;
    if (lent == nullptr || system_.declared().needs_whole_molecules) {
      if (lent != nullptr) walker.state.positions = system_.gather().in_input_order(positions);
      make_whole_if_needed(walker.state);
      positions = upload(std::move(walker.state.positions), new_positions_);
    }
    const Vec3d* velocities =
        lent != nullptr ? lent->velocities.data() : upload(std::move(walker.state.velocities), new_velocities_);
    move_atoms(stretch, cell, positions, multiply_velocities(velocities, velocity_factor));
  }

  PendingCoupling pending_coupling() {
    if (!has_pending_coupling()) return {};
    const CouplingState state = system_.stream().download(integrator_.coupling_state(), 1).front();
    return {state.scales, state.drifts};
  }

  void set_pending_coupling(const PendingCoupling pending) {
    if (!has_pending_coupling()) return;
    CouplingState* state = integrator_.coupling_state();
    system_.stream().for_each(1, [=] HOST_DEVICE(int /*item*/) {
      state->scales = pending.scales;
      state->drifts = pending.drifts;
    });
  }

  // A stage of take_in. nvcc allows a kernel's lambda only in a public function.
  const Vec3d* multiply_velocities(const Vec3d* given, double factor) {
    const int count = system_.domain().records().size();
    new_velocities_.resize(count);
    Vec3d* products = new_velocities_.data();
    system_.stream().for_each(count, [=] HOST_DEVICE(int i) { products[i] = factor * given[i]; });
    return products;
  }

 private:
  using Vectors = typename Platform::Backend::template Buffer<Vec3d>;

  struct WalkersAtoms {
    Vectors positions, velocities;
  };

  bool has_pending_coupling() {
    const StepWork work = plan_.current().calendar.work(schedule_.step());
    return work.rescale || work.remove_motion;
  }

  void make_whole_if_needed(State& state) {
    if (job_.world.is_root() && system_.declared().needs_whole_molecules)
      WholeMolecules(job_.inputs.system, false).apply(state);
  }

  // The positions are taken as fractions of `cell`.
  void move_atoms(const Stretch& stretch, const Box& cell, const Vec3d* positions, const Vec3d* velocities) {
    if (!system_.vacuum()) integrator_.set_stretch(stretch);
    system_.domain().move_atoms(system_.stream(), cell, positions, velocities);
    system_.build_virtual_sites();
    for (const auto& provider : system_.providers()) provider->forget_positions(system_.stream());
    schedule_.search();
  }

  // This rank's share of the root's values, in the backend's memory. Null if there are none.
  const Vec3d* upload(std::vector<Vec3d> values, Vectors& buffer) {
    if (job_.world.from_root(values.empty())) return nullptr;
    system_.stream().upload(system_.gather().own_share(std::move(values)), buffer);
    return buffer.data();
  }

  const Job& job_;
  AdaptivePlan& plan_;
  LocalSystem<Platform>& system_;
  Integrator<Platform>& integrator_;
  Schedule<Platform>& schedule_;
  Vectors new_positions_, new_velocities_;
  std::shared_ptr<WalkersAtoms> lent_atoms_;
};

}  // namespace tessera
