#pragma once

#include <optional>
#include <vector>

#include "engine/jobs/partners.hpp"
#include "engine/sets/exchange/courier.hpp"
#include "engine/sets/exchange/meeting.hpp"
#include "engine/sets/exchange/walk_history.hpp"

namespace tessera {

// One simulation's part in the exchanges. It keeps its state and its outputs, and the atoms move.
class Replica final : public Partners {
 public:
  // Once the member's outputs are open.
  Replica(Member& member, const Ladder& ladder, Meeting& meeting, Courier& courier);

  [[nodiscard]] std::int64_t next_meeting(std::int64_t step) const override;
  Supervisor::Orders meet(const RunContext& run, Simulation& simulation, Supervisor::Orders own) override;
  bool exchange(const RunContext& run, Simulation& simulation) override;
  void await_checkpoints(const RunContext& run, bool is_last) override;
  void save(Snapshot& snapshot) const override { history_.save(snapshot); }

  [[nodiscard]] const WalkHistory& history() const { return history_; }

 private:
  void begin_outputs(RunOutputs& outputs, bool goes_on) const;
  Supervisor::Orders confer(const RunContext& run, Simulation& simulation, Supervisor::Orders own);
  Contribution measure(const RunContext& run, Simulation& simulation) const;
  // Returns the walker that the simulation had.
  Walker swap_with(int partner, const RunContext& run, Simulation& simulation) const;
  std::optional<Walker> try_partners_walker(const RunContext& run, Simulation& simulation);
  [[nodiscard]] Attempt decide(std::int64_t step) const;
  void write(RunOutputs& outputs, const Attempt& attempt) const;

  Member& member_;
  const Ladder& ladder_;
  Meeting& meeting_;
  Courier& courier_;
  int rung_;
  WalkHistory history_;
  Supervisor::Orders announced_;  // for the next meeting
  std::optional<std::int64_t> met_at_;
  std::vector<Contribution> measured_;  // by member, at that step
};

}  // namespace tessera
