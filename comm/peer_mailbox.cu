#include <exception>
#include <map>
#include <string>

#include "comm/mailbox.hpp"
#include "comm/peer_reach.hpp"
#include "comm/spin_limit.hpp"
#include "core/device_buffer.hpp"
#include "core/math.hpp"

namespace tessera {
namespace {

struct Neighbourhood {
  const World& world;
  Nodes nodes;
  int most_waiting_blocks;
  SpinLimit limit{};
};

template <class Task>
void reaching_out(Task task) {
  try {
    task();
  } catch (const SharedError& error) {
    throw OutOfReach(error.what());
  }
}

// GPU memory that the other ranks of a node map through CUDA IPC. It starts with each sender's turn and this rank's
// progress, and the parcels follow.
class PeerMailbox final : public Mailbox {
 public:
  explicit PeerMailbox(Neighbourhood& around) : around_(around), world_(around.world) {}
  PeerMailbox(const PeerMailbox&) = delete;
  PeerMailbox& operator=(const PeerMailbox&) = delete;

  ~PeerMailbox() override {
    mappings_.clear();
    if (memory_ == nullptr) return;
    // Memory must outlive its mappings. After an error there is no waiting for the other ranks, and the process ends.
    if (std::uncaught_exceptions() == 0) {
      static_cast<void>(world_.any_of(0));
    } else {
      static_cast<void>(memory_.release());
      static_cast<void>(outgrown_.release());
    }
  }

  [[nodiscard]] bool reaches(int other_rank) const override {
    return other_rank != world_.rank() && around_.nodes.are_near(other_rank, world_.rank());
  }

  Channel::Addresses connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    const DeviceMemory unmapped = std::move(outgrown_);
    // Only then have all ranks' kernels stopped writing here.
    static_cast<void>(world_.any_of(0));
    reaching_out([&] { world_.together([&] { make_room(receives); }); });
    const std::vector<Listing> listings = world_.from_each(listing_);
    std::vector<std::vector<Parcel>> awaited = world_.all_gather(receives);
    std::erase_if(mappings_,
                  [&](const auto& entry) { return entry.second.capacity != listings[entry.first].capacity; });

    Channel::Addresses addresses{std::vector<void*>(sends.size()),
                                 static_cast<std::byte*>(memory_.get()) + header_bytes()};
    std::set<Turn*> receivers;
    const auto map_receivers = [&] {
      for (std::size_t i = 0; i < sends.size(); ++i) {
        const int peer = sends[i].peer;
        if (!reaches(peer)) continue;
        void* memory = memory_of(peer, listings[peer]);
        receivers.insert(static_cast<Turn*>(memory) + world_.rank());
        addresses.outgoing[i] =
            static_cast<std::byte*>(memory) + header_bytes() + take_place(awaited[peer], world_.rank());
      }
    };
    reaching_out([&] { world_.together(map_receivers); });
    std::set<int> senders;
    for (const Parcel& parcel : receives) {
      if (reaches(parcel.peer)) senders.insert(parcel.peer);
    }
    receivers_ = DeviceBuffer<Turn*>(std::vector(receivers.begin(), receivers.end()));
    senders_ = DeviceBuffer<int>(std::vector(senders.begin(), senders.end()));
    return addresses;
  }

  Signals signals(void* /*stream*/, std::size_t /*used*/) override {
    if (receivers_.size() + senders_.size() == 0) return {};
    return {progress(), receivers_.data(), static_cast<int>(receivers_.size())};
  }

  Arrivals arrivals(void* /*stream*/) override {
    if (senders_.size() == 0) return {};
    return {progress(),
            turns(),
            senders_.data(),
            static_cast<int>(senders_.size()),
            around_.limit.deadline(),
            around_.most_waiting_blocks};
  }

 private:
  struct Listing {
    cudaIpcMemHandle_t handle;
    std::size_t capacity;  // it only grows, so it also tells one allocation from the next
  };
  struct Mapping {
    std::unique_ptr<void, decltype(&cudaIpcCloseMemHandle)> memory{nullptr, cudaIpcCloseMemHandle};
    std::size_t capacity = 0;
  };

  [[nodiscard]] Turn* turns() const { return static_cast<Turn*>(memory_.get()); }
  [[nodiscard]] SendProgress* progress() const { return reinterpret_cast<SendProgress*>(turns() + world_.size()); }

  // Padded as cudaMalloc aligns.
  [[nodiscard]] std::size_t header_bytes() const {
    return divide_up<std::size_t>(sizeof(Turn) * world_.size() + sizeof(SendProgress), 256) * 256;
  }

  void make_room(const std::vector<Parcel>& receives) {
    const std::size_t bytes = header_bytes() + bytes_in(receives);
    if (bytes > listing_.capacity) {
      // A smaller allocation shares its block with others, and all of the block would be exported.
      constexpr std::size_t kBlock = 2 << 20;
      listing_.capacity = divide_up(bytes + bytes / 8, kBlock) * kBlock;
      outgrown_ = std::exchange(memory_, allocate_on_device(listing_.capacity, nullptr));
      check(cudaIpcGetMemHandle(&listing_.handle, memory_.get()), "sharing GPU memory");
    }
    check(cudaMemset(memory_.get(), 0, header_bytes()), "clearing a mailbox");
    check(cudaStreamSynchronize(nullptr), "clearing a mailbox");
  }

  void* memory_of(int rank, const Listing& listing) {
    Mapping& mapping = mappings_[rank];
    if (mapping.memory == nullptr) {
      void* memory = nullptr;
      check(cudaIpcOpenMemHandle(&memory, listing.handle, cudaIpcMemLazyEnablePeerAccess),
            "mapping another rank's GPU memory");
      mapping.memory.reset(memory);
      mapping.capacity = listing.capacity;
    }
    return mapping.memory.get();
  }

  Neighbourhood& around_;
  const World& world_;
  DeviceMemory memory_;
  DeviceMemory outgrown_;  // kept until the other ranks have unmapped it
  Listing listing_{};
  std::map<int, Mapping> mappings_;  // by rank
  DeviceBuffer<Turn*> receivers_;
  DeviceBuffer<int> senders_;
};

class PeerMailboxes final : public Mailboxes {
 public:
  PeerMailboxes(const World& world, const Nodes& nodes, bool ranks_share_gpus)
      : around_{world, nodes, most_waiting_blocks(ranks_share_gpus)} {
    reaching_out([&] { require_atomics_between_gpus(world, nodes); });
  }

  std::unique_ptr<Mailbox> make() override { return std::make_unique<PeerMailbox>(around_); }

  void check_health() override {
    if (const std::optional<int> late = around_.limit.late_rank())
      throw std::runtime_error("the GPU gave up waiting for rank " + std::to_string(*late));
  }

  void limit_waits(double seconds) override { around_.limit.set(seconds); }

 private:
  Neighbourhood around_;
};

}  // namespace

std::unique_ptr<Mailboxes> make_peer_mailboxes(const World& world, const Nodes& nodes, bool ranks_share_gpus) {
  return std::make_unique<PeerMailboxes>(world, nodes, ranks_share_gpus);
}

}  // namespace tessera
