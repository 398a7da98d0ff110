#pragma once

#include <algorithm>

#include "comm/network.hpp"
#include "comm/signals.hpp"

namespace tessera {

// Carries those parcels of a channel that no mailbox takes. No sender may get more than one turn ahead of a receiver.
class Lane {
 public:
  using Receives = std::vector<Exchange::Message<std::byte>>;

  virtual ~Lane() = default;

  // All ranks call this, with the device idle. It takes the parcels that have no place in `outgoing`, and gives them
  // one.
  virtual void connect(const std::vector<Parcel>& sends, std::vector<void*>& outgoing, const Receives& receives) = 0;
  // After the kernel that wrote at most `used` bytes of each. In `places`, which is `outgoing` in the device's memory,
  // it may put other places for the next turn.
  virtual void send(void** places, std::size_t used, void* stream) = 0;
  // The stream comes after all that this rank has sent. What follows on it finds the parcels. A lane that waits in a
  // kernel may wait for the mailbox's as well, and then empties `arrivals`.
  virtual void receive(Arrivals& arrivals, void* stream) = 0;
};

// Lanes whose transfers are started by kernels.
class Lanes {
 public:
  virtual ~Lanes() = default;

  virtual std::unique_ptr<Lane> make() = 0;
  // As Network's.
  virtual void check_health() {}
  virtual void limit_waits(double /*seconds*/) {}
};

template <class Byte>
std::vector<Exchange::Message<Byte>> cut_to(std::size_t used, std::vector<Exchange::Message<Byte>> messages) {
  for (auto& message : messages) message.data = message.data.first(std::min(used, message.data.size()));
  return messages;
}

}  // namespace tessera
