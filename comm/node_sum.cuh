#pragma once

#include <array>

#include "comm/channel_transport.hpp"
#include "comm/transfer_kernel.cuh"
#include "core/device_buffer.hpp"

namespace tessera {

// A sum through mailboxes. Each rank adds up one share of the words for its node, trades that with the ranks that hold
// the same share on the other nodes, and hands the totals to its own. Either channel answers the other.
class NodeSum {
 public:
  static constexpr std::size_t kPlaceBytes = 1 << 19;

  // All ranks call it. All nodes must have the same number of them.
  NodeSum(ChannelTransport& transport, const Nodes& nodes, int rank)
      : transport_(transport), terms_(transport), totals_(transport) {
    std::vector<int> mates;
    for (const std::vector<int>& members : nodes.members()) {
      if (nodes.are_near(members.front(), rank)) mates = members;
    }
    const auto place = std::ranges::find(mates, rank) - mates.begin();
    for (const std::vector<int>& members : nodes.members()) {
      if (members[place] != rank) counterparts_.push_back(members[place]);
    }
    mates_ = static_cast<int>(mates.size());
    terms_.connect(mates);
    totals_.connect(mates);
    if (!counterparts_.empty()) by_node_.resize((counterparts_.size() + 1) * kPlaceBytes);
  }

  [[nodiscard]] std::size_t most_bytes() const { return kPlaceBytes * mates_; }

  // The receipt may be empty.
  template <class Word>
  void add(Word* words, int count, void* stream, const Receipt& receipt) {
    constexpr int kPerRun = sizeof(Run<Word>) / sizeof(Word);
    if (count % kPerRun != 0 || reinterpret_cast<std::uintptr_t>(words) % sizeof(Run<Word>) != 0)
      return add_in_shares(words, count, stream, receipt);
    add_in_shares(reinterpret_cast<Run<Word>*>(words), count / kPerRun, stream, receipt);
  }

  // As many words as one instruction moves.
  template <class Word>
  struct alignas(16) Run {
    std::array<Word, 16 / sizeof(Word)> words;

    __device__ void operator+=(const Run other) {
      UNROLL for (int i = 0; i < static_cast<int>(words.size()); ++i) words[i] += other.words[i];
    }
  };

  template <class Word>
  static constexpr int kPlace = kPlaceBytes / sizeof(Word);

  template <class Word>
  struct Scatter {
    const Word* words;
    void* const* places;
    int share;

    __device__ void operator()(int i) const { static_cast<Word*>(places[i / share])[i % share] = words[i]; }
  };

  template <class Word>
  struct Total {
    const Word* terms;
    int count;
    void* const* places;
    int receivers;
    Word* kept;  // or null

    __device__ void operator()(int i) const {
      Word total{};
#pragma unroll 8
      for (int term = 0; term < count; ++term) total += terms[term * kPlace<Word> + i];
#pragma unroll 8
      for (int rank = 0; rank < receivers; ++rank) static_cast<Word*>(places[rank])[i] = total;
      if (kept != nullptr) kept[i] = total;
    }
  };

  template <class Word>
  struct Collect {
    Word* words;
    const Word* totals;
    int share;

    __device__ void operator()(int i) const { words[i] = totals[i / share * kPlace<Word> + i % share]; }
  };

 private:
  // A place of fixed size at every rank of the node, for each of them.
  struct AllToAll {
    std::unique_ptr<Channel> channel;
    DeviceBuffer<void*> outgoing;
    const void* incoming = nullptr;

    explicit AllToAll(ChannelTransport& transport) : channel(transport.make_node_channel()) {}

    void connect(const std::vector<int>& mates) {
      std::vector<Parcel> parcels;
      for (const int rank : mates) parcels.push_back({rank, kPlaceBytes});
      const Channel::Addresses& addresses = channel->connect(parcels, parcels);
      outgoing = DeviceBuffer<void*>(addresses.outgoing);
      incoming = addresses.incoming;
    }
  };

  template <class Word>
  void add_in_shares(Word* words, int count, void* stream, const Receipt& receipt) {
    const int share = divide_up(count, mates_);
    const std::size_t bytes = share * sizeof(Word);
    const Scatter<Word> scatter{words, terms_.outgoing.data(), share};
    launch_transfer(count, scatter, {}, terms_.channel->before_send(stream, bytes), stream);
    terms_.channel->after_send(stream);

    Total<Word> total{static_cast<const Word*>(terms_.incoming), mates_, totals_.outgoing.data(), mates_, nullptr};
    Arrivals arrivals;
    if (counterparts_.empty()) {
      if (receipt) transport_.precede_waits(receipt());
      arrivals = terms_.channel->before_receive(stream);
    } else {
      auto* by_node = reinterpret_cast<Word*>(by_node_.data());
      const Total<Word> of_node{total.terms, mates_, nullptr, 0, by_node};
      launch_transfer(share, of_node, terms_.channel->before_receive(stream), {}, stream);
      trade(by_node, share, stream, receipt);
      total.terms = by_node;
      total.count = static_cast<int>(counterparts_.size()) + 1;
    }
    launch_transfer(share, total, arrivals, totals_.channel->before_send(stream, bytes), stream);
    totals_.channel->after_send(stream);

    const Collect<Word> collect{words, static_cast<const Word*>(totals_.incoming), share};
    launch_transfer(count, collect, totals_.channel->before_receive(stream), {}, stream);
  }

  template <class Word>
  void trade(Word* by_node, int share, void* stream, const Receipt& receipt) {
    Exchange messages;
    for (std::size_t i = 0; i < counterparts_.size(); ++i) {
      messages.send(counterparts_[i], by_node, share);
      messages.receive(counterparts_[i], by_node + (i + 1) * kPlace<Word>, share);
    }
    void* receiver = receipt ? receipt() : nullptr;
    transport_.await_departure(transport_.book(messages, stream), stream);
    // The network need not wait for the receipt, but the totals must.
    if (receipt) transport_.precede_waits(receiver);
    transport_.follow_sends(stream);
  }

  ChannelTransport& transport_;
  AllToAll terms_, totals_;
  int mates_;
  std::vector<int> counterparts_;
  DeviceBuffer<std::byte> by_node_;
};

}  // namespace tessera
