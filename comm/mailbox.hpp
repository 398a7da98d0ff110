#pragma once

#include "comm/transport.hpp"
#include "core/error.hpp"

namespace tessera {

// A channel's memory, which the kernels of the node's other ranks write into.
class Mailbox {
 public:
  virtual ~Mailbox() = default;

  [[nodiscard]] virtual bool reaches(int other_rank) const = 0;
  // All ranks call this, with the device idle. It has room for all parcels received, but gives addresses only for those
  // that go to other ranks in reach.
  virtual Channel::Addresses connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) = 0;
  virtual Signals signals(void* stream, std::size_t used) = 0;
  virtual Arrivals arrivals(void* stream) = 0;
};

class Mailboxes {
 public:
  virtual ~Mailboxes() = default;

  virtual std::unique_ptr<Mailbox> make() = 0;
  // As Network's.
  virtual void check_health() {}
  virtual void limit_waits(double /*seconds*/) {}
};

// Some GPU cannot write into another of its node.
class OutOfReach : public SharedError {
 public:
  using SharedError::SharedError;
};

// Through CUDA IPC. This or the first connection may throw OutOfReach.
std::unique_ptr<Mailboxes> make_peer_mailboxes(const World& world, const Nodes& nodes, bool ranks_share_gpus);

}  // namespace tessera
