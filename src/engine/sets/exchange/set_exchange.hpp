#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/sets/exchange/replica.hpp"

namespace tessera {

// A rank's part in a set whose simulations keep in step: for replica exchange, or without a request for PLUMED alone.
class SetExchange {
 public:
  // All ranks call these two: the first when the simulations have found their runs, and the second when their outputs
  // are open. The first throws SharedError for a set that cannot exchange.
  SetExchange(Members& members, const std::optional<ExchangeRequest>& request, bool on_gpu,
              const std::function<void(Member&)>& find_run);
  void begin();

  [[nodiscard]] Partners& partners_of(const Member& member) { return replicas_.at(member.index); }
  void withdraw(const Member& member) { meeting_.withdraw(member); }
  [[nodiscard]] bool has_ended() const { return meeting_.is_over(); }
  [[nodiscard]] std::vector<std::string> statistics() const;

 private:
  Members& members_;
  Ladder ladder_;
  Meeting meeting_;
  Courier courier_;
  std::map<int, Replica> replicas_;
};

}  // namespace tessera
