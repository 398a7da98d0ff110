#include <limits>
#include <string>

#include "comm/local_copies.hpp"
#include "comm/peer_mailbox.cuh"
#include "comm/peer_reach.hpp"
#include "core/device_backend.cuh"
#include "core/error.hpp"

namespace tessera {
namespace {

template <class Body>
void for_each(int count, void* stream, Body body) {
  for_each_kernel<<<divide_up(count, kLoopBlockSize), kLoopBlockSize, 0, static_cast<cudaStream_t>(stream)>>>(count,
                                                                                                              body);
  check_launch();
}

// A place of fixed size at every rank for every rank.
struct AllToAll {
  static constexpr int kPlaceBytes = 1 << 19;

  PeerMailbox mailbox;
  DeviceBuffer<void*> outgoing;
  const void* incoming = nullptr;

  AllToAll(const World& world, const SpinDeadline& deadline) : mailbox(world, deadline) {
    std::vector<Parcel> parcels;
    for (int rank = 0; rank < world.size(); ++rank) parcels.push_back({rank, kPlaceBytes});
    world.together([&] { mailbox.reserve(parcels.size() * kPlaceBytes); });
    Mailbox::Addresses addresses;
    // This is where it shows if a GPU cannot be reached, after the ranks have talked.
    world.together([&] { addresses = mailbox.connect(parcels, parcels); });
    outgoing = DeviceBuffer<void*>(addresses.outgoing);
    incoming = addresses.incoming;
  }
};

// Each rank adds up one share of the words and hands the totals to all. Either stage answers the other.
template <class Word>
void sum_in_shares(Word* words, int count, int ranks, AllToAll& terms, AllToAll& totals, void* stream) {
  constexpr int kPlace = AllToAll::kPlaceBytes / sizeof(Word);
  const int share = divide_up(count, ranks);
  void* const* terms_out = terms.outgoing.data();
  void* const* totals_out = totals.outgoing.data();
  const auto* terms_in = static_cast<const Word*>(terms.incoming);
  const auto* totals_in = static_cast<const Word*>(totals.incoming);

  for_each(count, stream, [=] __device__(int i) { static_cast<Word*>(terms_out[i / share])[i % share] = words[i]; });
  terms.mailbox.deliver(stream);
  for_each(share, stream, [=] __device__(int i) {
    Word total = 0;
    for (int rank = 0; rank < ranks; ++rank) total += terms_in[rank * kPlace + i];
    for (int rank = 0; rank < ranks; ++rank) static_cast<Word*>(totals_out[rank])[i] = total;
  });
  totals.mailbox.deliver(stream);
  for_each(count, stream, [=] __device__(int i) { words[i] = totals_in[i / share * kPlace + i % share]; });
}

class PeerTransport final : public Transport {
 public:
  explicit PeerTransport(const World& world)
      : world_(world), exchanges_(world, deadline_), terms_(world, deadline_), totals_(world, deadline_) {}

  // This is for searches: it waits for the device. A step has mailboxes of its own.
  void exchange(const Exchange& all_messages, void* stream) override {
    const Exchange messages = copy_own_messages(all_messages, world_.rank(), stream);
    const Mailbox::Addresses addresses = exchanges_.connect(parcels_of(messages.sends), parcels_of(messages.receives));
    for (std::size_t i = 0; i < messages.sends.size(); ++i)
      copy_on_gpu(addresses.outgoing[i], messages.sends[i].data.data(), messages.sends[i].data.size(), stream);
    exchanges_.deliver(stream);
    const auto* next = static_cast<const std::byte*>(addresses.incoming);
    for (const auto& [peer, data] : messages.receives) {
      copy_on_gpu(data.data(), next, data.size(), stream);
      next += data.size();
    }
  }

  void sum(std::span<std::int32_t> values, void* stream) override { sum_in_rounds(values, stream); }
  void sum(std::span<std::int64_t> values, void* stream) override { sum_in_rounds(values, stream); }

  std::unique_ptr<Mailbox> make_mailbox() override { return std::make_unique<PeerMailbox>(world_, deadline_); }
  [[nodiscard]] bool needs_host() const override { return false; }

  void check_health() override {
    if (const int late = *static_cast<volatile int*>(late_rank_.get()); late >= 0)
      throw std::runtime_error("the GPU gave up waiting for rank " + std::to_string(late));
  }

  void limit_waits(double seconds) override { deadline_.nanoseconds = static_cast<std::uint64_t>(1e9 * seconds); }

  void await(void* stream) override {
    check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "running kernels");
    check_health();
  }

 private:
  static int* new_pinned(int value) {
    int* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof(int)), "allocating pinned memory");
    *memory = value;
    return memory;
  }

  template <class Int>
  void sum_in_rounds(std::span<Int> values, void* stream) {
    const std::size_t round = AllToAll::kPlaceBytes / sizeof(Int) * world_.size();
    for (std::size_t done = 0; done < values.size(); done += round) {
      sum_in_shares(reinterpret_cast<std::make_unsigned_t<Int>*>(values.data() + done),
                    static_cast<int>(std::min(round, values.size() - done)), world_.size(), terms_, totals_, stream);
    }
  }

  const World& world_;
  std::unique_ptr<int, decltype(&cudaFreeHost)> late_rank_{new_pinned(-1), cudaFreeHost};
  SpinDeadline deadline_{std::numeric_limits<std::int64_t>::max(), late_rank_.get()};
  PeerMailbox exchanges_;
  AllToAll terms_, totals_;
};

}  // namespace

std::unique_ptr<Transport> make_peer_transport(const World& world) {
  try {
    require_atomics_between_gpus(world);
    return std::make_unique<PeerTransport>(world);
  } catch (const SharedError& error) {
    throw SharedError(std::string("the GPUs cannot reach each other: ") + error.what(), SharedError::kBadInput);
  }
}

}  // namespace tessera
