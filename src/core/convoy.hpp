// Simulations that take turns on one device and keep in step, so that one launch can serve them all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/turns.hpp"

namespace tessera {

inline constexpr std::size_t kConvoySeats = 8;

// A simulation's place in a convoy. It waits only for those that are behind it. Replicas all meet at the same steps, so
// one that is behind cannot be waiting for it there.
template <class Launch>
class ConvoySeat {
 public:
  // It joins the first convoy of its `kind` that has room. `step` is where the simulation has got to, or
  // will have with the launch that it brings.
  ConvoySeat(int kind, const std::int64_t& step) : step_(step) {
    std::erase_if(convoys(), [](const std::weak_ptr<Convoy>& one) { return one.expired(); });
    const auto open = std::ranges::find_if(convoys(), [&](const std::weak_ptr<Convoy>& one) {
      return one.lock()->kind == kind && one.lock()->seats.size() < kConvoySeats;
    });
    convoy_ = open != convoys().end() ? open->lock() : std::make_shared<Convoy>(Convoy{kind, {}});
    if (convoy_->seats.empty()) convoys().push_back(convoy_);
    convoy_->seats.push_back(this);
  }
  ConvoySeat(const ConvoySeat&) = delete;
  ConvoySeat& operator=(const ConvoySeat&) = delete;
  ~ConvoySeat() { std::erase(convoy_->seats, this); }

  // Returns once some seat has called `launch_all` with this launch and the others that lead to the same step.
  template <class LaunchAll>
  void travel(Launch launch, LaunchAll launch_all) {
    brought_ = launch;
    turns::wait_until([this] {
      return !brought_ || std::ranges::none_of(convoy_->seats, [this](auto* other) { return waits_for(*other); });
    });
    if (!brought_) return;
    std::vector<Launch> launches;
    for (const ConvoySeat* seat : convoy_->seats) {
      if (seat->step_ == step_ && seat->brought_) launches.push_back(*seat->brought_);
    }
    launch_all(std::move(launches));
    for (ConvoySeat* seat : convoy_->seats) {
      if (seat->step_ == step_) seat->brought_.reset();
    }
  }

 private:
  struct Convoy {
    int kind;
    std::vector<ConvoySeat*> seats;
  };

  static std::vector<std::weak_ptr<Convoy>>& convoys() {
    thread_local std::vector<std::weak_ptr<Convoy>> all;
    return all;
  }

  // A simulation that has just been added to a long run must not hold up the others.
  [[nodiscard]] bool waits_for(const ConvoySeat& other) const {
    constexpr std::int64_t kMostLead = 10000;
    return other.step_ < step_ && step_ - other.step_ <= kMostLead;
  }

  const std::int64_t& step_;
  std::shared_ptr<Convoy> convoy_;
  std::optional<Launch> brought_;
};

}  // namespace tessera
