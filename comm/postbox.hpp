// Messages between hosts that nobody waits for, so that a rank's other simulations can go on meanwhile.
#pragma once

#include <cstddef>
#include <span>

#include "comm/world.hpp"

namespace tessera {

// The memory of a transfer must stay until it has arrived.
class Delivery {
 public:
  explicit Delivery(int request) : request_(request) {}

  // Asking also moves it along.
  bool has_arrived();

 private:
  int request_;  // as MPI_Request_c2f gives it
};

class Postbox {
 public:
  // The least that MPI allows.
  static constexpr int kLabels = 32768;

  // All ranks call this.
  explicit Postbox(const World& world) : ranks_(world.split(0)) {}

  // Messages between two ranks that have the same label keep their order. The peer may be this rank.
  [[nodiscard]] Delivery send(int peer, int label, std::span<const double> values) const;
  [[nodiscard]] Delivery receive(int peer, int label, std::span<double> values) const;
  // All ranks call this, with the same size.
  [[nodiscard]] Delivery from_each(std::span<const std::byte> own, std::span<std::byte> all) const;

 private:
  World ranks_;
};

}  // namespace tessera
