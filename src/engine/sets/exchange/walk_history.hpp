#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/sets/exchange/attempt.hpp"
#include "model/snapshot.hpp"

namespace tessera {

// What the exchanges of a set have come to. A walker has the number of the simulation that it started in. Each
// simulation keeps all of this, in its checkpoint too.
class WalkHistory {
 public:
  explicit WalkHistory(const Ladder& ladder);

  // Empty if the snapshot has no history. They are the same for simulations that belong together.
  static std::vector<std::int64_t> counts_in(const Snapshot& snapshot);
  // Returns whether the snapshot has one.
  bool restore(const Snapshot& snapshot);
  void save(Snapshot& snapshot) const;

  void add(const Attempt& attempt);

  [[nodiscard]] int walker_at(int rung) const { return static_cast<int>(count(kWalker, rung)); }
  // Of a rung's attempts with the next one up.
  [[nodiscard]] double acceptance(int rung) const;
  // kT ln <exp((U - U_neighbour) / kT)> over the rung's own configurations, once it has had an attempt with that one.
  [[nodiscard]] double perturbation_estimate(int rung, int neighbour) const;
  // For the log.
  [[nodiscard]] std::vector<std::string> statistics() const;

 private:
  // The first three are by rung, and the others by walker.
  enum Count { kWalker, kAttempts, kAccepted, kHeading, kRoundTrips, kCounts };
  enum Heading { kNowhere, kUp, kDown };

  [[nodiscard]] std::int64_t count(Count kind, int index) const { return counts_[kind * ladder_.size() + index]; }
  std::int64_t& count(Count kind, int index) { return counts_[kind * ladder_.size() + index]; }
  void note_ends();

  const Ladder& ladder_;
  std::vector<std::int64_t> counts_;  // the last is the ladder's random key
  std::vector<double> log_sums_;      // of the estimates, down and up for each rung
};

}  // namespace tessera
