#pragma once

#include <map>

#include "comm/transport.hpp"
#include "core/device_buffer.hpp"

namespace tessera {

// The limit on a kernel's wait for another rank.
struct SpinDeadline {
  std::uint64_t nanoseconds;
  int* late_rank;  // in pinned host memory: -1, or the rank that was given up on
};

// A mailbox in GPU memory that the other ranks of a node map through CUDA IPC. It starts with a count of deliveries
// for each sender, and the parcels follow.
class PeerMailbox final : public Mailbox {
 public:
  // A run of a few days would wrap 32 bits.
  using Count = std::uint64_t;

  // What a delivery does for one other rank. Either may be null.
  struct Link {
    Count* to_raise;
    Count* to_await;
  };

  PeerMailbox(const World& world, const SpinDeadline& deadline) : world_(world), deadline_(deadline) {}
  PeerMailbox(const PeerMailbox&) = delete;
  PeerMailbox& operator=(const PeerMailbox&) = delete;
  ~PeerMailbox() override;

  // The part of connect that may fail before the ranks have talked.
  void reserve(std::size_t parcel_bytes);
  Addresses connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override;
  void deliver(void* stream) override;

 private:
  struct Listing {
    cudaIpcMemHandle_t handle;
    std::size_t capacity;  // it only grows, so it also tells one allocation from the next
  };
  struct Mapping {
    std::unique_ptr<void, decltype(&cudaIpcCloseMemHandle)> memory{nullptr, cudaIpcCloseMemHandle};
    std::size_t capacity = 0;
  };

  [[nodiscard]] std::size_t header_bytes() const;
  void* memory_of(int rank, const Listing& listing);

  const World& world_;
  const SpinDeadline& deadline_;
  DeviceMemory memory_;
  DeviceMemory outgrown_;  // kept until the other ranks have unmapped it
  Listing listing_{};
  std::map<int, Mapping> mappings_;  // by rank
  DeviceBuffer<Link> links_;
  bool idle_ = true;
};

}  // namespace tessera
