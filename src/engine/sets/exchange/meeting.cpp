#include "engine/sets/exchange/meeting.hpp"

#include <algorithm>
#include <utility>

#include "core/turns.hpp"

namespace tessera {

std::vector<Contribution> Meeting::attend(const Member& member, Contribution own, bool is_last) {
  wait_for_all(member, own, is_last);
  const auto failed = std::ranges::find_if(all_, &Contribution::has_failed);
  if (failed == all_.end()) return all_;
  throw PartnerFailed("the set has ended, since " + members_.name(failed->member) + " failed");
}

void Meeting::withdraw(const Member& member) {
  if (!is_over_) wait_for_all(member, {.has_failed = true}, true);
}

// The last of a rank's simulations to arrive speaks for all, which leaves none that the wait could hold up.
void Meeting::wait_for_all(const Member& member, Contribution own, bool is_last) {
  own.member = member.index;
  if (member.world.is_root()) brought_.push_back(own);
  if (++present_ < members_.own().size())
    return turns::wait_until([this, before = meetings_] { return meetings_ != before; });

  all_.resize(members_.size());
  for (const std::vector<Contribution>& rank : members_.job().all_gather(std::exchange(brought_, {}))) {
    for (const Contribution& one : rank) all_[one.member] = one;
  }
  is_over_ = is_last || std::ranges::any_of(all_, &Contribution::has_failed);
  present_ = 0;
  ++meetings_;
}

}  // namespace tessera
