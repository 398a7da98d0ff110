#include "engine/sets/exchange/meeting.hpp"

#include <algorithm>
#include <utility>

#include "core/turns.hpp"

namespace tessera {

std::vector<Contribution> Meeting::attend(const Member& member, Contribution own) {
  wait_for_all(member, own);
  if (const auto failed = std::ranges::find_if(all_, &Contribution::has_failed); failed != all_.end())
    throw PartnerFailed("the set has ended, since " + members_.name(failed->member) + " failed");
  const auto last = std::ranges::find_if(all_, &Contribution::is_last);
  if (last == all_.end() || std::ranges::all_of(all_, &Contribution::is_last)) return all_;
  if (own.is_last) throw SharedError("PLUMED has ended this simulation early, which the others cannot follow");
  throw PartnerFailed("the set has ended, since " + members_.name(last->member) + " has");
}

void Meeting::withdraw(const Member& member) {
  if (!is_over_) wait_for_all(member, {.has_failed = true, .is_last = true});
}

// The last of a rank's simulations to arrive speaks for all, which leaves none that the wait could hold up.
void Meeting::wait_for_all(const Member& member, Contribution own) {
  own.member = member.index;
  if (member.world.is_root()) brought_.push_back(own);
  if (++present_ < members_.own().size())
    return turns::wait_until([this, before = meetings_] { return meetings_ != before; });

  all_.resize(members_.size());
  for (const std::vector<Contribution>& rank : members_.job().all_gather(std::exchange(brought_, {}))) {
    for (const Contribution& one : rank) all_[one.member] = one;
  }
  is_over_ = std::ranges::any_of(all_, &Contribution::is_last);
  present_ = 0;
  ++meetings_;
}

}  // namespace tessera
