#include "engine/sets/exchange/common_step.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/sets/exchange/walk_history.hpp"

namespace tessera {
namespace {

struct Start {
  std::int64_t step = 0;  // from the run's first
  bool is_complete = false;
  std::vector<std::int64_t> history;
};

Start start_of(Member& member) {
  const Preparation& run = member.run->prepared();
  Start start{run.start.step - run.inputs.parameters.first_step, run.is_complete, {}};
  if (run.start.snapshot) start.history = WalkHistory::counts_in(*run.start.snapshot);
  return start;
}

}  // namespace

void go_back_to_common_step(Members& members, const std::function<void(Member&)>& find_run) {
  const std::int64_t common = std::ranges::min(members.from_each(start_of), {}, &Start::step).step;
  members.all_pass([&](Member& member) {
    if (start_of(member).step == common) return;
    member.request.run.outputs.common_step = member.run->prepared().inputs.parameters.first_step + common;
    find_run(member);
  });

  const std::vector<Start> starts = members.from_each(start_of);
  for (int i = 1; i < members.size(); ++i) {
    if (starts[i].step == starts[0].step && starts[i].history == starts[0].history) continue;
    throw SharedError(fmt::format("{}: it would go on from step {}, and {} from step {}{}; restore the checkpoints of "
                                  "one moment, or add --overwrite to start all again",
                                  members.name(i), starts[i].step, members.name(0), starts[0].step,
                                  starts[i].step == starts[0].step ? " of another set" : ""),
                      SharedError::kBadInput);
  }
  // One that has yet to write its last files needs the others to meet it.
  if (std::ranges::all_of(starts, &Start::is_complete)) return;
  for (Member& member : members.own()) member.run->prepared().is_complete = false;
}

}  // namespace tessera
