#include "engine/sets/member_requests.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "core/hash.hpp"
#include "engine/sets/lambda_members.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

fs::path last_parts(const fs::path& path, int count) {
  const std::vector<fs::path> parts(path.begin(), path.end());
  return std::accumulate(parts.end() - std::min<std::ptrdiff_t>(count, std::ssize(parts)), parts.end(), fs::path(),
                         [](const fs::path& start, const fs::path& part) { return start / part; });
}

// From the shortest end of each name that no other has. So a stream depends neither on where the set lies, nor on the
// order or the number of its simulations.
std::vector<std::uint64_t> streams_for(const std::vector<fs::path>& names) {
  std::vector<std::uint64_t> streams(names.size());
  for (int parts = 1; std::ranges::count(streams, 0) > 0; ++parts) {
    std::map<fs::path, int> bearers;
    for (const fs::path& name : names) ++bearers[last_parts(name, parts)];
    for (std::size_t i = 0; i < names.size(); ++i) {
      const fs::path end = last_parts(names[i], parts);
      if (streams[i] != 0 || (bearers[end] > 1 && end != names[i])) continue;
      streams[i] = 1;
      for (const char letter : end.string()) streams[i] = hash_with(streams[i], static_cast<unsigned char>(letter));
    }
  }
  return streams;
}

// Without a slash at the end. Links are followed only where the name has to climb out of one.
fs::path absolute_folder(const fs::path& folder) {
  const fs::path path = (fs::absolute(folder) / "").lexically_normal().parent_path();
  std::error_code absent;
  return fs::equivalent(path, folder, absent) ? path : fs::canonical(folder);
}

std::vector<MemberRequest> by_folder(const SetRequest& set, const JobRequest& job, const RunRequest& run) {
  std::vector<MemberRequest> members;
  std::vector<fs::path> folders;
  for (const std::string& folder : set.folders) {
    if (!fs::is_directory(folder)) throw InputError({folder}, "there is no such folder for a simulation of the set");
    members.push_back({folder, job, run});
    members.back().run.outputs.folder = folders.emplace_back(absolute_folder(folder));
  }
  const std::vector<std::uint64_t> streams = streams_for(folders);
  for (std::size_t i = 0; i < members.size(); ++i) members[i].run.random_stream = streams[i];
  return members;
}

std::vector<MemberRequest> by_group(std::vector<MemberRequest> members) {
  std::vector<fs::path> prefixes;
  for (MemberRequest& member : members) {
    member.run.outputs.folder = fs::current_path();
    prefixes.push_back(fs::absolute(member.run.outputs.prefix).lexically_normal());
  }
  const std::vector<std::uint64_t> streams = streams_for(prefixes);
  for (std::size_t i = 0; i < members.size(); ++i) members[i].run.random_stream = streams[i];
  return members;
}

std::vector<MemberRequest> by_lambda(std::vector<MemberRequest> folders, const std::vector<int>& states,
                                     const JobRequest& job, const RunRequest& run) {
  if (folders.empty()) folders.emplace_back(MemberRequest{"", job, run}).run.outputs.folder = fs::current_path();
  std::vector<MemberRequest> members;
  for (const MemberRequest& folder : folders)
    std::ranges::move(lambda_members(folder, states), std::back_inserter(members));
  return members;
}

void refuse_too_many(std::size_t count) {
  if (count > kMaxMembers)
    throw InputError({"the set"}, fmt::format("it has {} simulations; the most is {}", count, kMaxMembers));
}

// Otherwise each would take the other for another job.
void refuse_shared_prefixes(const std::vector<MemberRequest>& members) {
  std::map<fs::path, const MemberRequest*> owners;
  for (const MemberRequest& member : members) {
    const OutputRequest& outputs = member.run.outputs;
    const fs::path prefix = fs::weakly_canonical(outputs.folder / outputs.prefix);
    if (const auto [owner, is_new] = owners.emplace(prefix, &member); !is_new) {
      throw InputError({member.name}, fmt::format("its outputs, at {}, would also be those of {}; give each its own",
                                                  prefix.string(), owner->second->name));
    }
  }
}

}  // namespace

std::vector<MemberRequest> member_requests(const SetRequest& set, const JobRequest& job, const RunRequest& run) {
  refuse_too_many(set.folders.size());
  std::vector<MemberRequest> members = set.groups.empty() ? by_folder(set, job, run) : by_group(set.groups);
  if (set.lambda_states) members = by_lambda(std::move(members), *set.lambda_states, job, run);
  refuse_too_many(members.size());
  refuse_shared_prefixes(members);
  const int count = static_cast<int>(members.size());
  if (set.exchange && count < 2)
    throw InputError({members.front().name}, "replica exchange needs at least two simulations");
  for (int i = 0; i < count; ++i) {
    members[i].run.outputs.label = members[i].name;
    if (set.exchange) members[i].run.exchange = {.interval = set.exchange->interval, .member = i, .members = count};
  }
  return members;
}

}  // namespace tessera
