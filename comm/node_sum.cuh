#pragma once

#include <array>

#include "comm/transfer_device.hpp"
#include "comm/transfer_kernel.cuh"
#include "comm/transport.hpp"
#include "core/device_buffer.hpp"

namespace tessera {

// A sum through mailboxes. Each rank adds up one share of the words for its node, trades that with the ranks that hold
// the same share on the other nodes, and hands the totals to its own. Terms and totals answer each other.
class NodeSum {
 public:
  static constexpr std::size_t kPlaceBytes = 1 << 19;

  // All ranks call it. All nodes must have the same number of them.
  NodeSum(Transport& transport, const Nodes& nodes, int rank) {
    std::vector<int> mates;
    for (const std::vector<int>& members : nodes.members()) {
      if (nodes.are_near(members.front(), rank)) mates = members;
    }
    const auto place = std::ranges::find(mates, rank) - mates.begin();
    std::vector<int> counterparts;
    for (const std::vector<int>& members : nodes.members()) counterparts.push_back(members[place]);
    terms_ = {transport.make_node_channel(), mates};
    totals_ = {transport.make_node_channel(), mates};
    if (nodes.count() > 1) between_nodes_ = {transport.make_channel(), counterparts};
    std::vector<void*> places;
    for (std::size_t i = 0; i < mates.size(); ++i)
      places.push_back(static_cast<std::byte*>(totals_.addresses.incoming) + i * kPlaceBytes);
    places_of_totals_ = DeviceBuffer<void*>(places);
  }

  [[nodiscard]] std::size_t most_bytes() const { return kPlaceBytes * terms_.ranks; }

  void add(const StagedSum& stages, void* stream) {
    // The last sum may have been on another stream, and has the same mailboxes.
    order_->follow_milestones(stream);
    std::visit([&](auto room) { this->add_in_shares(room, stages, stream); }, stages.room);
    order_->set_milestone(stream);
  }

  // In place.
  template <class Int>
  void add(std::span<Int> values, void* stream) {
    const bool has_runs = (values.size_bytes() | reinterpret_cast<std::uintptr_t>(values.data())) % kRunBytes == 0;
    add(has_runs ? copying<Run<Int>>(values, stream) : copying<Int>(values, stream), stream);
  }

  void note_join() { order_->forget_milestones(); }

  // As much as one instruction moves.
  static constexpr std::size_t kRunBytes = 16;

  template <class Int>
  struct alignas(kRunBytes) Run {
    std::array<std::make_unsigned_t<Int>, kRunBytes / sizeof(Int)> words;

    __device__ void operator+=(const Run other) {
      UNROLL for (int i = 0; i < static_cast<int>(words.size()); ++i) words[i] += other.words[i];
    }
  };

  template <class Word>
  struct Scatter {
    const Word* words;
    SharedOut terms;

    __device__ void operator()(int i) const { terms.at<Word>(i) = words[i]; }
  };

  template <class Int>
  struct Total {
    const Run<Int>* terms;
    int count;
    void* const* places;
    int receivers;

    __device__ void operator()(int i) const {
      Run<Int> total{};
#pragma unroll 8
      for (int term = 0; term < count; ++term) total += terms[term * (kPlaceBytes / kRunBytes) + i];
#pragma unroll 8
      for (int rank = 0; rank < receivers; ++rank) static_cast<Run<Int>*>(places[rank])[i] = total;
    }
  };

  template <class Word>
  struct Collect {
    Word* words;
    SharedOut totals;

    __device__ void operator()(int i) const { words[i] = totals.at<Word>(i); }
  };

 private:
  static constexpr bool kAdmitsNext = true;  // a step waits for the whole chain

  // A place of fixed size at each of some ranks, for each of them.
  struct AllToAll {
    std::unique_ptr<Channel> channel;
    Channel::Addresses addresses;
    int ranks = 0;

    AllToAll() = default;
    AllToAll(std::unique_ptr<Channel> given, const std::vector<int>& members)
        : channel(std::move(given)), ranks(static_cast<int>(members.size())) {
      std::vector<Parcel> parcels;
      for (const int rank : members) parcels.push_back({rank, kPlaceBytes});
      addresses = channel->connect(parcels, parcels);
    }
  };

  template <class Word, class Int>
  static StagedSum copying(std::span<Int> values, void* stream) {
    auto* words = reinterpret_cast<Word*>(values.data());
    const auto count = static_cast<int>(values.size_bytes() / sizeof(Word));
    const auto write = [=](const SharedOut& terms, const Signals& signals) {
      launch_transfer(count, Scatter<Word>{words, terms}, {}, signals, stream, kAdmitsNext);
    };
    const auto read = [=](const SharedOut& totals, const Arrivals& arrivals) {
      launch_transfer(count, Collect<Word>{words, totals}, arrivals, {}, stream, kAdmitsNext);
    };
    return {values, write, read, {}};
  }

  // Launches the kernel that adds up what has come one way, and writes it for the other.
  template <class Int>
  static void pass_total(const AllToAll& from, const AllToAll& to, unsigned bytes, void* stream) {
    const Total<Int> total{static_cast<const Run<Int>*>(from.addresses.incoming), from.ranks, to.addresses.places,
                           to.ranks};
    const Arrivals arrivals = from.channel->before_receive(stream);
    launch_transfer(static_cast<int>(bytes / kRunBytes), total, arrivals, to.channel->before_send(stream, bytes),
                    stream, kAdmitsNext);
  }

  // The last shares may reach past the terms. What is added up there is never read.
  template <class Int>
  void add_in_shares(std::span<Int> room, const StagedSum& stages, void* stream) {
    const auto share = static_cast<unsigned>(divide_up(room.size_bytes(), terms_.ranks * kRunBytes) * kRunBytes);
    stages.write({nullptr, terms_.addresses.places, share}, terms_.channel->before_send(stream, share));
    terms_.channel->after_send(stream);

    const bool leaves_node = between_nodes_.channel != nullptr;
    if (leaves_node) pass_total<Int>(terms_, between_nodes_, share, stream);
    if (stages.receipt) stages.receipt();
    if (leaves_node) between_nodes_.channel->after_send(stream);
    pass_total<Int>(leaves_node ? between_nodes_ : terms_, totals_, share, stream);
    totals_.channel->after_send(stream);

    stages.read({nullptr, places_of_totals_.data(), share}, totals_.channel->before_receive(stream));
  }

  AllToAll terms_, between_nodes_, totals_;
  DeviceBuffer<void*> places_of_totals_;
  std::unique_ptr<TransferDevice> order_ = make_gpu_transfer_device();
};

}  // namespace tessera
