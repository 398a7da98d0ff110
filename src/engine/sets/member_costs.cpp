#include "engine/sets/member_costs.hpp"

#include <algorithm>
#include <cmath>

#include "engine/sets/working_folder.hpp"

namespace tessera {
namespace {

// At a cut-off of 0.9 nm about half of an atom's cost is its pairs. A run without an end counts as a very long one.
double cost_of(const MemberRequest& member) try {
  constexpr double kUsualCutoff = 0.9;
  constexpr double kUsualNeighbours = 300;
  constexpr std::int64_t kEndless = std::int64_t{1} << 40;
  const WorkingFolder folder(member.run.outputs.folder);
  const Inputs inputs = read_inputs(member.job.files, Purpose::kRun);
  const double atoms = inputs.system.atom_count();
  const double pairs =
      std::min(std::pow(inputs.parameters.nonbonded.cutoff / kUsualCutoff, 3), atoms / kUsualNeighbours);
  const std::int64_t steps = member.run.steps.value_or(inputs.parameters.steps.value_or(kEndless));
  return atoms * (1 + pairs) * static_cast<double>(steps + 1);
} catch (const std::exception&) {
  return 1;  // the simulation reports it, once it has its ranks
}

}  // namespace

std::vector<double> member_costs(const World& world, Watchdog& watchdog, const std::vector<MemberRequest>& members) {
  std::vector<double> costs(members.size(), 1);
  if (world.size() == 1 || world.size() == std::ssize(members)) return costs;
  std::vector<double> own;
  for (std::size_t i = world.rank(); i < members.size(); i += world.size()) {
    watchdog.progress("weighing the simulations");
    own.push_back(cost_of(members[i]));
  }
  const std::vector<std::vector<double>> all = world.all_gather(own);
  for (std::size_t i = 0; i < members.size(); ++i) costs[i] = all[i % all.size()][i / all.size()];
  return costs;
}

}  // namespace tessera
