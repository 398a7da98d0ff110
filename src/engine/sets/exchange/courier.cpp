#include "engine/sets/exchange/courier.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <type_traits>
#include <utility>

#include "core/turns.hpp"

namespace tessera {
namespace {

static_assert(kMaxMembers <= Postbox::kLabels);

// All are made of doubles.
template <class Whole>
auto parts_of(Whole& walker) {
  using Number = std::conditional_t<std::is_const_v<Whole>, const double, double>;
  const auto numbers = [](auto* values, std::size_t count) {
    return std::span(reinterpret_cast<Number*>(values), count * sizeof(*values) / sizeof(double));
  };
  auto& [box, positions, velocities] = walker.state;
  return std::array{numbers(&box, 1), numbers(&walker.pending, 1), numbers(positions.data(), positions.size()),
                    numbers(velocities.data(), velocities.size())};
}

}  // namespace

// The lines of a group file may each choose a device.
bool Courier::share_device(const Member& own, const Rung& other) const {
  const auto beside = std::ranges::find(members_.own(), other.member, &Member::index);
  return beside != members_.own().end() && beside->run->hardware().on_gpu() == own.run->hardware().on_gpu();
}

Walker Courier::trade(const Walker& walker, const Rung& own, const Rung& other) {
  if (own.root != other.root) return trade_by_post(walker, own, other);
  waiting_[other.member] = walker;
  turns::wait_until([&] { return waiting_.contains(own.member); });
  return std::move(waiting_.extract(own.member).mapped());
}

Walker Courier::trade_by_post(const Walker& walker, const Rung& own, const Rung& other) const {
  Walker guest;
  guest.state.positions.resize(walker.state.positions.size());
  guest.state.velocities.resize(walker.state.velocities.size());
  std::vector<Delivery> deliveries;
  for (const auto part : parts_of(guest)) deliveries.push_back(postbox_.receive(other.root, own.member, part));
  for (const auto part : parts_of(walker)) deliveries.push_back(postbox_.send(other.root, other.member, part));
  turns::wait_until([&] { return std::ranges::all_of(deliveries, [](Delivery& one) { return one.has_arrived(); }); });
  return guest;
}

}  // namespace tessera
