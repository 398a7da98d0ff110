#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "comm/share.hpp"
#include "engine/jobs/run.hpp"
#include "engine/sets/rank_shares.hpp"
#include "engine/sets/set_request.hpp"

namespace tessera {

struct Failure {
  std::string message;  // each line begins with the simulation's name
  int status = SharedError::kFailure;
};

// A simulation of a set, on one of its ranks.
struct Member {
  int index;
  MemberRequest request;
  World world;
  std::unique_ptr<Run> run{};

  bool fails_job = false;  // if it fails, since the others may be where no message reaches them
  bool is_running = false;
  std::optional<RunSummary> summary{};
  std::optional<Failure> failure{};

  // Keeps a failure that all its ranks share, and returns whether there was none. Any other must end the job.
  bool attempt(const std::function<void()>& work);
};

// The simulations of a set that this rank works on. All ranks of the job make the same calls.
class Members {
 public:
  Members(const World& job, Watchdog& watchdog, const SetRequest& set, std::vector<MemberRequest> requests);

  [[nodiscard]] const World& job() const { return job_; }
  [[nodiscard]] std::list<Member>& own() { return own_; }
  // These are of the whole set.
  [[nodiscard]] int size() const { return static_cast<int>(names_.size()); }
  [[nodiscard]] const std::string& name(int member) const { return names_[member]; }
  [[nodiscard]] RankShare share(int member) const { return shares_[member]; }

  // Takes each through a stage, in its folder. If any fails, all ranks throw a SharedError that tells of them all.
  void all_pass(const std::function<void(Member&)>& stage);

  // What each simulation's root makes of it, in the order of the set, on every rank.
  template <class Make>
  auto from_each(Make make) {
    std::vector<decltype(make(own_.front()))> values(names_.size());
    Packet sent;
    for (Member& member : own_) {
      if (member.world.is_root()) sent.walk(values[member.index] = make(member));
    }
    const std::vector<std::vector<std::byte>> by_rank = job_.all_gather(sent.written);
    std::vector<Packet> received(by_rank.begin(), by_rank.end());
    for (int member = 0; member < size(); ++member) received[shares_[member].first].walk(values[member]);
    return values;
  }

 private:
  const World& job_;
  std::vector<std::string> names_;
  std::vector<RankShare> shares_;
  std::list<Member> own_;
};

}  // namespace tessera
