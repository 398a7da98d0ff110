#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engine/forces/force_work.hpp"
#include "engine/job.hpp"
#include "engine/minimisation/landscape.hpp"
#include "engine/observables.hpp"
#include "engine/profile.hpp"
#include "engine/sampling.hpp"
#include "engine/walker.hpp"
#include "model/snapshot.hpp"

namespace tessera {

struct Measurement {
  Observables observables;
  std::vector<Vec3d> forces;  // in input order, on the root
};

struct Evaluation {
  bool forces = false;              // gather them too
  std::vector<std::string> only{};  // as in ForceWork; virtual sites then keep their forces
  Nudge nudge{};
  // For a caller that may be about to replace the atoms. A search that is due may then wait for the step.
  bool may_put_off_search = false;
};

// A system on its ranks and devices. It starts at the inputs' configuration. All ranks make the same calls; a failure
// that they share is a SharedError.
class Simulation {
 public:
  virtual ~Simulation() = default;

  // Before any other call, one of these four may choose another start.

  // Puts the configuration on its constraints, if the parameters ask for that.
  virtual void start_dynamics() = 0;
  // On the same layout and device, the steps that follow have the same bits as those that followed the snapshot.
  virtual void resume(const Snapshot& snapshot) = 0;
  // From the root's state, as another program has left it before this step. The coupling has done nothing yet.
  virtual void take_over(State state, std::int64_t step) = 0;
  // For a minimiser, which then makes all the moves. It refers to the simulation.
  virtual std::unique_ptr<Landscape> landscape(const std::optional<Snapshot>& start) = 0;

  // The number of the step that comes next.
  [[nodiscard]] virtual std::int64_t step() const = 0;
  // Takes the steps before `end`. It may return while the device is still at work.
  virtual void advance_to(std::int64_t end) = 0;
  // Takes one step, and measures the configuration that it started from.
  virtual Measurement advance_and_measure(bool with_forces) = 0;
  // Measures the current configuration, and leaves the steps that follow as they would have been. There is no kinetic
  // energy. Empty if atoms overlap so much that a force is not finite.
  virtual std::optional<Measurement> evaluate(const Evaluation& request) = 0;

  // For the steps from here on, whose bits it does not change. All ranks receive the samples.
  virtual void set_sampling(Sampling sampling) = 0;
  // Delivers those that are still on the device. A step that is measured does that too.
  virtual void flush_samples() = 0;

  // The current configuration, on the root. No atom is wrapped into the box.
  State state(bool with_velocities) { return set_aside_state(with_velocities)(); }
  // The same in two parts. Between them may come one `advance_to`, which keeps the device busy during the second.
  virtual std::function<State()> set_aside_state(bool with_velocities) = 0;
  // Those of `state` are half a step behind the positions. These belong to them, and take an evaluation of the forces.
  virtual std::vector<Vec3d> whole_step_velocities() = 0;
  // The state at the latest search, on the root. It is of no use after a blow-up.
  virtual Snapshot snapshot() = 0;
  // For a blow-up: the state at this search or a later one that was still sound. It can be fetched until the next call.
  virtual std::function<Snapshot()> set_aside_snapshot() = 0;
  // The current configuration, for `take_in`. It can stay on the device if both simulations have just this rank.
  virtual Walker walker(bool may_stay_on_device) = 0;
  // What the forces carry from step to step, as of now.
  virtual NamedValues states_of_forces() = 0;
  // For a force that writes files of its own: a checkpoint will hold the state before this step.
  virtual void announce_checkpoint(std::int64_t step) = 0;
  [[nodiscard]] virtual bool is_ended_by_a_force() = 0;
  // Adds what the forces have to say about their start.
  virtual void add_remarks(Inputs& inputs) = 0;

  // Changes from outside. Each ends in a search, so a snapshot holds it. A run that repeats steps from an earlier
  // snapshot would lose the change: take a new one.

  // From the root's arguments. The box must be one that `stretch_between` can make of the inputs'. Without velocities,
  // the atoms keep theirs. A time replaces that of the current step.
  virtual void set_state(State state, std::optional<double> time) = 0;
  // From the root's walker, with its velocities multiplied. Its box need only nearly be a stretch of the inputs'.
  virtual void take_in(Walker walker, double velocity_factor) = 0;
  // For the same atoms and starting box. Both must outlive the simulation, or the next such call.
  virtual void set_parameters(const Inputs& inputs, const Plan& plan) = 0;

  // Of the steps so far.
  virtual Profile profile() = 0;
  [[nodiscard]] virtual std::size_t peak_gpu_bytes() const = 0;
};

// These do not communicate.
std::unique_ptr<Simulation> make_cpu_simulation(const Job& job);
std::unique_ptr<Simulation> make_gpu_simulation(const Job& job);

}  // namespace tessera
