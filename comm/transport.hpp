// How a step's data moves between ranks.
#pragma once

#include <limits>

#include "comm/network.hpp"
#include "comm/nodes.hpp"
#include "comm/staged_sum.hpp"

namespace tessera {

// An exchange that every step repeats: a kernel writes the parcels, and a later one reads those that have come. Parcels
// may be written straight into the receiver's memory, and nothing tells the sender when they have been read. So some
// answer must come back before it writes again.
class Channel {
 public:
  static constexpr std::size_t kWhole = std::numeric_limits<std::size_t>::max();

  struct Addresses {
    std::vector<void*> outgoing;  // where to write each parcel. Only those within the node stay in one place
    void* incoming = nullptr;     // the parcels received, one after another
    void** places = nullptr;      // in the device's memory: where to write each parcel on the present turn
  };

  virtual ~Channel() = default;

  // All ranks call this. It outdates the graphs, unless every rank's parcels are as they were. Sizes are in bytes, and
  // not zero.
  virtual const Addresses& connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) = 0;

  // Around the kernel that writes, which is to give these signals. It fills at most `used` bytes of a parcel.
  virtual Signals before_send(void* stream, std::size_t used) = 0;
  virtual void after_send(void* stream) = 0;
  // Before the kernel that reads, which is to wait for these.
  virtual Arrivals before_receive(void* stream) = 0;
};

// What happens to a graph. The first three last until kEnd.
enum class GraphEvent {
  kCapture,
  kLaunch,
  kRepeat,  // the CPU's launch, which issues the operations again
  kEnd,
  kDrop,
};

// A network with channels, for any number of streams. Whatever waits for another rank comes after all that this rank
// has sent before, on any stream, so no ranks can wait for each other in a circle. Parcels for the network travel
// together when the first of them is needed, unless kernels can send them.
class Transport : public Network {
 public:
  [[nodiscard]] virtual const Nodes& nodes() const = 0;

  // It does not communicate.
  virtual std::unique_ptr<Channel> make_channel() = 0;
  // The same, for parcels that all stay within the node. If they need no network, receiving them sends no others on
  // their way.
  virtual std::unique_ptr<Channel> make_node_channel() = 0;

  virtual void sum_in_stages(const StagedSum& stages, void* stream) = 0;
  // The answer for parcels that have none. What follows on the stream may write into the node's mailboxes again.
  virtual void answer_node(void* /*stream*/) {}

  // Sends the waiting parcels on their way, as a receipt does. Where other ranks have a receipt, one without must call
  // this, or it may wait for them in a sum while they wait for its parcels.
  virtual void depart(void* stream) = 0;

  // Each stream that is used from here on comes after all the transfers so far.
  virtual void note_join() = 0;
  // The address tells a graph from the others that live. A drop does not throw.
  virtual void note(GraphEvent /*event*/, const void* /*graph*/) {}
};

class Lanes;
class Mailboxes;

// Everything goes through the network.
std::unique_ptr<Transport> make_transport(const World& world, const Nodes& nodes, std::unique_ptr<Network> network,
                                          bool on_gpu);
// For GPU memory. Within a node, ranks write into each other's mailboxes. The lanes may be null.
std::unique_ptr<Transport> make_peer_transport(const World& world, const Nodes& nodes,
                                               std::unique_ptr<Mailboxes> mailboxes, std::unique_ptr<Network> network,
                                               std::unique_ptr<Lanes> lanes);
// Passes all on to `real`, and throws if the ranks break a rule that NCCL or CUDA's graphs would punish with a hang.
std::unique_ptr<Transport> make_checked_transport(const World& world, std::unique_ptr<Transport> real);

}  // namespace tessera
