#pragma once

#include "comm/postbox.hpp"
#include "engine/sets/exchange/ladder.hpp"
#include "engine/simulation.hpp"

namespace tessera {

// What passes from one simulation to another. Only a simulation's root has the atoms.
struct Walker {
  State state;
  PendingCoupling pending;

  // All ranks of the simulation call these two.
  static Walker of(Simulation& simulation);
  void enter(const World& world, Simulation& simulation) &&;

  // On the two roots. Returns the other's walker, at this one's temperature, and in a box that is a stretch of
  // `first_box`.
  [[nodiscard]] Walker trade(const Postbox& postbox, const Rung& own, const Rung& other, const Box& first_box) const;
};

}  // namespace tessera
