#pragma once

#include <optional>

#include "comm/world.hpp"
#include "model/snapshot.hpp"
#include "model/state.hpp"

namespace tessera {

// Where a run takes up its work.
struct ResumePoint {
  std::int64_t step = 0;              // the outputs hold what is due before it
  std::optional<Snapshot> snapshot;   // at or before that step; without one, the run starts from its inputs
  std::optional<State> taken_over{};  // at that step, from a .cpt. The root has it until there is a snapshot

  // Gives all ranks the root's, but for its atoms.
  void share(const World& world);
};

}  // namespace tessera
