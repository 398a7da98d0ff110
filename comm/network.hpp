// What carries messages between ranks: MPI or NCCL.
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

inline std::size_t bytes_in(const std::vector<Parcel>& parcels) {
  std::size_t bytes = 0;
  for (const Parcel& parcel : parcels) bytes += parcel.size;
  return bytes;
}

// Where the sender's next parcel lies among those that a rank awaits.
inline std::size_t take_place(std::vector<Parcel>& awaited, int sender) {
  std::size_t place = 0;
  auto match = awaited.begin();
  for (; match->peer != sender; ++match) place += match->size;
  match->peer = -1;
  return place;
}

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

// Each operation is ordered on a backend's stream. All ranks must issue all operations in one common order.
class Network {
 public:
  virtual ~Network() = default;

  virtual void exchange(const Exchange& messages, void* stream) = 0;
  // In place, over all ranks, wrapping on overflow.
  virtual void sum(std::span<std::int32_t> values, void* stream) = 0;
  virtual void sum(std::span<std::int64_t> values, void* stream) = 0;

  // If not, what a step needs can be captured in a graph.
  [[nodiscard]] virtual bool needs_host() const { return true; }

  // Throws if an operation has failed since it was issued. Any thread may call it at any time.
  virtual void check_health() {}
  // From now on an operation fails if it waits this long for another rank. MPI leaves that to the watchdog.
  virtual void limit_waits(double /*seconds*/) {}
  // Throws unless the operations on the stream complete. After it, synchronising the stream cannot hang for them.
  virtual void await(void* /*stream*/) {}
  // Ends the operations that will never complete. All ranks call it, and then use the network no more.
  virtual void abort() {}
};

// For host memory.
std::unique_ptr<Network> make_mpi_network(const World& world);
// For GPU memory. Unless MPI is to read that itself, the data passes through pinned host memory.
std::unique_ptr<Network> make_gpu_mpi_network(const World& world, bool mpi_reads_gpu_memory);
// For GPU memory. It throws SharedError if NCCL fails to start, or has not within the time.
std::unique_ptr<Network> make_nccl_network(const World& world, bool ranks_share_gpus, double seconds);

}  // namespace tessera
