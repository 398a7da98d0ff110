#pragma once

#include <cstdint>

#include "engine/jobs/run_context.hpp"

namespace tessera {

// The simulations that a run exchanges configurations with, as its steps meet them. All of them stop and write their
// checkpoints at the same steps. A call throws if one of them has failed.
class Partners {
 public:
  virtual ~Partners() = default;

  // The first step after this one at which they meet.
  [[nodiscard]] virtual std::int64_t next_meeting(std::int64_t step) const = 0;
  // At such a step: makes the orders of all out of each one's.
  virtual Supervisor::Orders meet(const RunContext& run, Simulation& simulation, Supervisor::Orders own) = 0;
  // Before a step, and after its checkpoint. Returns whether the simulation has been given a state.
  virtual bool exchange(const RunContext& run, Simulation& simulation) = 0;
  // Before a checkpoint. It waits until all have the one before on disk, so that two generations always share a step.
  virtual void await_checkpoints(const RunContext& run, bool is_last) = 0;
  virtual void save(Snapshot& snapshot) const = 0;
};

}  // namespace tessera
