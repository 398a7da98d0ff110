#include "engine/sets/members.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "engine/sets/member_costs.hpp"
#include "engine/sets/working_folder.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

std::string with_name(const std::string& name, std::string_view message) {
  std::vector<std::string> lines;
  while (!message.empty()) lines.push_back(fmt::format("{}: {}", name, take_until('\n', message)));
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace

bool Member::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const SharedError& error) {
    failure = {with_name(request.name, error.what()), error.status()};
  } catch (const std::exception& error) {
    if (world.size() > 1) throw std::runtime_error(with_name(request.name, error.what()));
    failure = {with_name(request.name, error.what())};
  }
  return !failure;
}

Members::Members(const World& job, Watchdog& watchdog, const SetRequest& set, std::vector<MemberRequest> requests)
    : job_(job), shares_(share_ranks(member_costs(job, watchdog, requests), job.size())) {
  // Simulations that share a rank have no other, so no message of one can meet another's.
  const auto is_own = [&](RankShare share) { return share.holds(job.rank()); };
  const World world = job.split(std::ranges::find_if(shares_, is_own)->first);
  for (int i = 0; i < std::ssize(requests); ++i) {
    names_.push_back(requests[i].name);
    if (!is_own(shares_[i])) continue;
    if (set.fit_to_ranks) std::function(set.fit_to_ranks)(world.size(), requests[i].job);  // a copy, which it uses up
    own_.push_back({i, std::move(requests[i]), world});
  }
}

void Members::all_pass(const std::function<void(Member&)>& stage) {
  for (Member& member : own_) {
    member.attempt([&] {
      const WorkingFolder folder(member.request.run.outputs.folder);
      stage(member);
    });
  }
  std::vector<std::string> messages;
  int status = 0;
  for (const std::optional<Failure>& failure : from_each([](const Member& member) { return member.failure; })) {
    if (!failure) continue;
    messages.push_back(failure->message);
    status = std::max(status, failure->status);
  }
  if (status != 0) throw SharedError(fmt::to_string(fmt::join(messages, "\n")), status);
}

}  // namespace tessera
