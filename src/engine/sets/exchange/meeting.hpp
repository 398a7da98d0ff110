#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/jobs/stop_requests.hpp"
#include "engine/sets/members.hpp"

namespace tessera {

// What a simulation brings to a meeting.
struct Contribution {
  int member = 0;
  bool has_failed = false;
  bool is_last = false;
  std::optional<StopReason> stop{};
  bool checkpoint = false;
  double volume = 0;
  double potential = 0;
  double foreign_potential = 0;
  double kinetic_change = 0;
  double kinetic_temperature = 0;
};

struct PartnerFailed : SharedError {
  using SharedError::SharedError;
};

// Where all simulations of a set wait for each other. A rank has one, for the tasks of all its simulations.
class Meeting {
 public:
  explicit Meeting(Members& members) : members_(members) {}

  // Returns what each one's root has brought, in the order of the set. Throws PartnerFailed.
  std::vector<Contribution> attend(const Member& member, Contribution own);
  // For a simulation that has failed: it attends the next meeting, if there is one, and makes that the last.
  void withdraw(const Member& member);
  [[nodiscard]] bool is_over() const { return is_over_; }

 private:
  void wait_for_all(const Member& member, Contribution own);

  Members& members_;
  std::vector<Contribution> brought_;
  std::vector<Contribution> all_;
  std::size_t present_ = 0;
  std::uint64_t meetings_ = 0;
  bool is_over_ = false;
};

}  // namespace tessera
