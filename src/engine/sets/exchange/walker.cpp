#include "engine/sets/exchange/walker.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include "core/box_stretch.hpp"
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

// Boxes from different files have the same shape only to their rounding.
void fit_box(const Box& first_box, State& state) {
  const Box fitted = stretch_between(first_box, state.box, false, std::numeric_limits<double>::infinity())
                         .value_or(Stretch{})
                         .of(first_box);
  if (fitted == state.box) return;
  const std::array reciprocals{state.box.reciprocal(0), state.box.reciprocal(1), state.box.reciprocal(2)};
  for (Vec3d& x : state.positions) {
    x = dot(reciprocals[0], x) * fitted.vectors[0] + dot(reciprocals[1], x) * fitted.vectors[1] +
        dot(reciprocals[2], x) * fitted.vectors[2];
  }
  state.box = fitted;
}

}  // namespace

Walker Walker::of(Simulation& simulation) { return {simulation.state(true), simulation.pending_coupling()}; }

void Walker::enter(const World& world, Simulation& simulation) && {
  simulation.set_pending_coupling(world.from_root(pending));
  simulation.set_state(std::move(state), std::nullopt);
}

// Through MPI even within a rank, so that there is one way.
Walker Walker::trade(const Postbox& postbox, const Rung& own, const Rung& other, const Box& first_box) const {
  Walker guest;
  guest.state.positions.resize(state.positions.size());
  guest.state.velocities.resize(state.velocities.size());
  std::vector<Delivery> deliveries;
  for (const auto part : parts_of(guest)) deliveries.push_back(postbox.receive(other.root, own.member, part));
  for (const auto part : parts_of(*this)) deliveries.push_back(postbox.send(other.root, other.member, part));
  turns::wait_until([&] { return std::ranges::all_of(deliveries, [](Delivery& one) { return one.has_arrived(); }); });

  fit_box(first_box, guest.state);
  const double scale = std::sqrt(own.temperature / other.temperature);
  for (Vec3d& velocity : guest.state.velocities) velocity = scale * velocity;
  for (Vec3d& drift : guest.pending.drifts) drift = scale * drift;
  return guest;
}

}  // namespace tessera
