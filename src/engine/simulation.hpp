#pragma once

#include <memory>
#include <optional>

#include "engine/job.hpp"
#include "engine/minimisation/landscape.hpp"
#include "engine/observables.hpp"
#include "engine/profile.hpp"
#include "model/snapshot.hpp"

namespace tessera {

struct Measurement {
  Observables observables;
  std::vector<Vec3d> forces;  // in input order, on the root
};

// A system on its ranks and devices. All ranks make the same calls; a failure that they share is a SharedError.
class Simulation {
 public:
  virtual ~Simulation() = default;

  // A simulation is used for one of these four.

  // At the coordinates as given. Empty if atoms overlap so much that a force is not finite.
  virtual std::optional<Measurement> evaluate() = 0;

  // After that: the plugins' energy with one atom moved, and their forces.
  virtual double external_energy(int atom, Vec3d shift) = 0;
  virtual std::vector<Vec3d> external_forces() = 0;

  // For a minimiser. It does not communicate, and refers to the simulation.
  virtual std::unique_ptr<Landscape> landscape(const std::optional<Snapshot>& start) = 0;

  virtual void start_dynamics() = 0;

  // On the same layout and device, the steps that follow have the same bits as those that followed the snapshot.
  virtual void resume(const Snapshot& snapshot) = 0;
  // The number of the step that comes next.
  [[nodiscard]] virtual std::int64_t step() const = 0;
  // Takes the steps before `end`. It may return while the device is still at work.
  virtual void advance_to(std::int64_t end) = 0;
  // Takes one step, and measures the configuration that it started from.
  virtual Measurement advance_and_measure(bool with_forces) = 0;
  // The current configuration, on the root. No atom is wrapped into the box.
  virtual State state(bool with_velocities) = 0;

  // Each plugin's, in the current configuration.
  virtual std::vector<AtomForce> largest_plugin_forces() = 0;

  // The state at the latest search, on the root. It is of no use after a blow-up.
  virtual Snapshot snapshot() = 0;

  // Of the steps so far.
  virtual Profile profile() = 0;
  [[nodiscard]] virtual std::size_t peak_gpu_bytes() const = 0;
};

// These do not communicate.
std::unique_ptr<Simulation> make_cpu_simulation(const Job& job);
std::unique_ptr<Simulation> make_gpu_simulation(const Job& job);

}  // namespace tessera
