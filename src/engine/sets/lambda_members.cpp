#include "engine/sets/lambda_members.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/hash.hpp"
#include "engine/output/output_names.hpp"
#include "engine/sets/working_folder.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

InputFiles in_state(InputFiles files, int state) {
  files.overrides.push_back(fmt::format("init-lambda-state={}", state));
  return files;
}

int count_states(const MemberRequest& common, int any_state) {
  const WorkingFolder folder(common.run.outputs.folder);
  const Inputs inputs = read_inputs(in_state(common.job.files, any_state), Purpose::kRun);
  if (const auto& free_energy = inputs.parameters.free_energy) return static_cast<int>(free_energy->states.size());
  throw InputError({(fs::path(common.name) / common.job.files.parameters).string()},
                   "--lambda-states needs states; set free-energy = yes, and list the lambdas");
}

// Before the suffix, or else before the extension.
fs::path numbered(const fs::path& path, const std::string& suffix, const std::string& number) {
  if (discards(path)) return path;
  std::string name = path.string();
  return name.insert(name.size() - (name.ends_with(suffix) ? suffix : path.extension().string()).size(), number);
}

}  // namespace

std::vector<MemberRequest> lambda_members(const MemberRequest& common, std::vector<int> states) {
  const int count = count_states(common, states.empty() ? 0 : states.front());
  if (states.empty()) {
    states.resize(count);
    std::iota(states.begin(), states.end(), 0);
  }
  std::vector<MemberRequest> members;
  for (const int state : states) {
    MemberRequest& member = members.emplace_back(common);
    member.job.files = in_state(common.job.files, state);
    member.run.random_stream = hash_with(common.run.random_stream, state);
    OutputRequest& outputs = member.run.outputs;
    const std::string number = fmt::format("-{:02}", state);
    outputs.prefix += number;
    for (auto& [suffix, path] : outputs.named) path = numbered(path, suffix, number);
    if (outputs.cpt) outputs.cpt = numbered(*outputs.cpt, OutputNames::kCpt, number);
    if (member.run.trace) member.run.trace = numbered(*member.run.trace, ".json", number);
    member.name = (fs::path(common.name) / outputs.prefix).string();
  }
  return members;
}

}  // namespace tessera
