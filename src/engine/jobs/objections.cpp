#include "engine/jobs/objections.hpp"

#include <fmt/format.h>

#include <utility>

namespace tessera {

void enforce_checks(Inputs& inputs, const std::set<Check>& allowed) {
  std::vector<std::string> refusals;
  for (const auto& [check, message] : inputs.objections) {
    if (allowed.contains(check)) continue;
    refusals.push_back(fmt::format("{}. To go on all the same, add --allow {}", message, name_of(check)));
  }
  if (!refusals.empty()) throw InputError(refusals);
  waive_checks(inputs);
}

void waive_checks(Inputs& inputs) {
  for (const auto& [check, message] : std::exchange(inputs.objections, {}))
    inputs.warnings.push_back(fmt::format("{} (check {})", message, name_of(check)));
}

}  // namespace tessera
