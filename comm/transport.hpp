// How a step's data moves between ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "comm/world.hpp"

namespace tessera {

// A message without its contents.
struct Parcel {
  int peer;
  std::size_t size;

  bool operator==(const Parcel&) const = default;
};

// Messages between two ranks are matched in the order in which each lists them. A rank may be its own peer.
struct Exchange {
  template <class Byte>
  struct Message {
    int peer;
    std::span<Byte> data;
  };

  std::vector<Message<const std::byte>> sends;
  std::vector<Message<std::byte>> receives;

  // For parcels that lie one after another. Their sizes count elements.
  template <class T>
  static Exchange of(const std::vector<Parcel>& sends, const T* outgoing, const std::vector<Parcel>& receives,
                     T* incoming) {
    Exchange exchange;
    for (const auto [peer, size] : sends) exchange.send(peer, std::exchange(outgoing, outgoing + size), size);
    for (const auto [peer, size] : receives) exchange.receive(peer, std::exchange(incoming, incoming + size), size);
    return exchange;
  }

  template <class T>
  void send(int peer, const T* data, std::size_t count) {
    if (count > 0) sends.push_back({peer, std::as_bytes(std::span(data, count))});
  }

  template <class T>
  void receive(int peer, T* data, std::size_t count) {
    if (count > 0) receives.push_back({peer, std::as_writable_bytes(std::span(data, count))});
  }
};

// In bytes.
template <class Byte>
std::vector<Parcel> parcels_of(const std::vector<Exchange::Message<Byte>>& messages) {
  std::vector<Parcel> parcels;
  parcels.reserve(messages.size());
  for (const auto& [peer, data] : messages) parcels.push_back({peer, data.size()});
  return parcels;
}

// A rank's memory that other ranks' kernels write into. Nothing tells a sender when the contents have been read, so
// some answer must come back before it writes again.
class Mailbox {
 public:
  struct Addresses {
    std::vector<void*> outgoing;  // where to write each parcel
    void* incoming;               // the parcels received, one after another
  };

  virtual ~Mailbox() = default;

  // All ranks call this. It waits for the device. Sizes are in bytes, and not zero.
  virtual Addresses connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) = 0;
  // Announces what has been written, and then holds the stream until the parcels for this rank are there.
  virtual void deliver(void* stream) = 0;
};

// What happens to a graph. The first three last until kEnd.
enum class GraphEvent {
  kCapture,
  kLaunch,
  kRepeat,  // the CPU's launch, which issues the operations again
  kEnd,
  kDrop,
};

// Each operation is ordered on a backend's stream. All ranks must issue all operations in one common order, and make
// each wait for the one before if that is on another stream.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual void exchange(const Exchange& messages, void* stream) = 0;
  // In place, over all ranks, wrapping on overflow.
  virtual void sum(std::span<std::int32_t> values, void* stream) = 0;
  virtual void sum(std::span<std::int64_t> values, void* stream) = 0;

  // Null unless the ranks can write into each other's memory. It does not communicate.
  virtual std::unique_ptr<Mailbox> make_mailbox() { return nullptr; }
  // If not, what a step needs can be captured in a graph.
  [[nodiscard]] virtual bool needs_host() const { return true; }

  // Throws if an operation has failed since it was issued. Any thread may call it at any time.
  virtual void check_health() {}
  // From now on an operation fails if it waits this long for another rank. MPI leaves that to the watchdog.
  virtual void limit_waits(double /*seconds*/) {}
  // Throws unless the operations on the stream complete. After it, synchronising the stream cannot hang for them.
  virtual void await(void* /*stream*/) {}
  // Ends the operations that will never complete. All ranks call it, and then use the transport no more.
  virtual void abort() {}

  // A transport that checks or models another needs to know of these two.
  // All ranks call it when they plan a Route. Sizes are in bytes, and not zero.
  virtual void note_route(const std::vector<Parcel>& /*sends*/, const std::vector<Parcel>& /*receives*/) {}
  // The address tells a graph from the others that live. A drop does not throw.
  virtual void note(GraphEvent /*event*/, const void* /*graph*/) {}
};

// For host memory.
std::unique_ptr<Transport> make_mpi_transport(const World& world);
// For GPU memory. Unless MPI is to read that itself, the data passes through pinned host memory.
std::unique_ptr<Transport> make_gpu_mpi_transport(const World& world, bool mpi_reads_gpu_memory);
// For GPU memory. It throws SharedError if NCCL fails to start, or has not within the time.
std::unique_ptr<Transport> make_nccl_transport(const World& world, bool ranks_share_gpus, double seconds);
// For GPU memory on one node. If some GPU cannot reach another, it throws SharedError as for bad input.
std::unique_ptr<Transport> make_peer_transport(const World& world);
// Passes all on to `real`, and throws if the ranks break a rule that NCCL or CUDA's graphs would punish with a hang.
std::unique_ptr<Transport> make_checked_transport(const World& world, std::unique_ptr<Transport> real);

}  // namespace tessera
