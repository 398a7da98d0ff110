#pragma once

#include <map>

#include "comm/postbox.hpp"
#include "engine/sets/exchange/ladder.hpp"
#include "engine/sets/members.hpp"
#include "engine/walker.hpp"

namespace tessera {

// Carries walkers between partners. A rank has one, for the tasks of all its simulations.
class Courier {
 public:
  // All ranks call this.
  explicit Courier(Members& members) : members_(members), postbox_(members.job()) {}

  // Whether the atoms can stay on the device.
  [[nodiscard]] bool share_device(const Member& own, const Rung& other) const;
  // On the two roots. Returns the other's walker.
  Walker trade(const Walker& walker, const Rung& own, const Rung& other);

 private:
  [[nodiscard]] Walker trade_by_post(const Walker& walker, const Rung& own, const Rung& other) const;

  Members& members_;
  Postbox postbox_;
  std::map<int, Walker> waiting_;  // by the simulation of this rank that is to get it
};

}  // namespace tessera
