#include "engine/sets/set_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>

namespace tessera {
namespace {

struct Outcome {
  std::string verdict;
  bool has_failed = false;
  int atoms = 0;
  std::int64_t steps = 0;
  double ns_per_day = 0;
  double began = 0;
  double ended = 0;
};

Outcome outcome_of(Member& member) {
  const Inputs& inputs = member.run->prepared().inputs;
  Outcome outcome{.verdict = "had finished",
                  .has_failed = member.failure.has_value(),
                  .atoms = inputs.system.atom_count(),
                  .steps = member.run->step() - (inputs.parameters.minimisation ? 0 : inputs.parameters.first_step)};
  if (member.failure) outcome.verdict = "failed";
  if (!member.summary) {
    if (!member.failure && !member.run->prepared().is_complete) outcome.verdict = "ended with its partner";
    return outcome;
  }
  const RunSummary& summary = *member.summary;
  const bool is_unconverged = summary.minimisation && !summary.minimisation->converged;
  return {!summary.finished ? "stopped"
          : is_unconverged  ? "finished, not converged"
                            : "finished",
          false,
          outcome.atoms,
          summary.steps,
          summary.ns_per_day,
          summary.began,
          summary.ended};
}

// Over the longest time that a rank has taken steps. The sum of the speeds would be more, where one ends early and
// leaves the GPU to the others.
double speed_in_all(const Members& members, const std::vector<Outcome>& outcomes) {
  std::map<int, std::pair<double, double>> spans;  // by rank, since each has its own clock
  double work = 0;
  double longest = 0;
  for (int i = 0; i < members.size(); ++i) {
    const Outcome& one = outcomes[i];
    if (!(one.ns_per_day > 0)) continue;
    auto& [began, ended] = spans.try_emplace(members.share(i).first, one.began, one.ended).first->second;
    began = std::min(began, one.began);
    ended = std::max(ended, one.ended);
    longest = std::max(longest, ended - began);
    work += one.ns_per_day * (one.ended - one.began);
  }
  return longest > 0 ? work / longest : 0;
}

std::string table_of(const Members& members, const std::vector<Outcome>& outcomes) {
  std::size_t width = std::string_view("simulation").size();
  for (int i = 0; i < members.size(); ++i) width = std::max(width, members.name(i).size());
  const auto row = [&](const auto&... cells) {
    return fmt::format("{1:{0}} {2:>9} {3:>9} {4:>12} {5:>10}  {6}\n", width, cells...);
  };
  std::string table = row("simulation", "ranks", "atoms", "steps", "ns/day", "result");
  for (int i = 0; i < members.size(); ++i) {
    const auto [first, count] = members.share(i);
    const Outcome& one = outcomes[i];
    table += row(members.name(i), count > 1 ? fmt::format("{}-{}", first, first + count - 1) : fmt::to_string(first),
                 one.atoms, one.steps, one.ns_per_day > 0 ? fmt::format("{:.1f}", one.ns_per_day) : "", one.verdict);
  }
  if (const double speed = speed_in_all(members, outcomes); speed > 0)
    table += fmt::format("In all: {:.1f} ns/day\n", speed);
  return table;
}

}  // namespace

void report_set(Members& members, const std::vector<std::string>& further_lines) {
  const std::vector<Outcome> outcomes = members.from_each(outcome_of);
  if (members.job().is_root()) {
    std::cout << table_of(members, outcomes);
    for (const std::string& line : further_lines) std::cout << line << '\n';
    std::cout << std::flush;
  }
  std::vector<std::string> failed;
  for (int i = 0; i < members.size(); ++i) {
    if (outcomes[i].has_failed) failed.push_back(members.name(i));
  }
  if (failed.empty()) return;
  throw SharedError(
      fmt::format("{} of the {} simulations failed: {}", failed.size(), members.size(), fmt::join(failed, ", ")));
}

}  // namespace tessera
