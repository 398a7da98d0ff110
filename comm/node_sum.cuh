#pragma once

#include "comm/transfer_kernel.cuh"
#include "comm/transport.hpp"
#include "core/device_buffer.hpp"

namespace tessera {

// A sum through mailboxes. Each rank adds up one share of the words for its node, trades that with the ranks that hold
// the same share on the other nodes, and hands the totals to its own. Either channel answers the other.
class NodeSum {
 public:
  static constexpr std::size_t kPlaceBytes = 1 << 19;

  // All ranks call it. All nodes must have the same number of them.
  NodeSum(Transport& transport, const Nodes& nodes, int rank) : terms_(transport), totals_(transport) {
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

  // exchange(messages) goes through the network.
  template <class Word, class Exchanger>
  void add(Word* words, int count, void* stream, Exchanger exchange) {
    const int share = divide_up(count, mates_);
    const std::size_t bytes = share * sizeof(Word);
    const Scatter<Word> scatter{words, terms_.outgoing.data(), share};
    launch_transfer(count, scatter, {}, terms_.channel->before_send(stream, bytes), stream);
    terms_.channel->after_send(stream);

    Total<Word> total{static_cast<const Word*>(terms_.incoming), mates_, totals_.outgoing.data(), mates_, nullptr};
    Arrivals arrivals = terms_.channel->before_receive(stream);
    if (!counterparts_.empty()) {
      auto* by_node = reinterpret_cast<Word*>(by_node_.data());
      launch_transfer(share, Total<Word>{total.terms, mates_, nullptr, 0, by_node}, std::exchange(arrivals, {}), {},
                      stream);
      Exchange messages;
      for (std::size_t i = 0; i < counterparts_.size(); ++i) {
        messages.send(counterparts_[i], by_node, share);
        messages.receive(counterparts_[i], by_node + (i + 1) * kPlace<Word>, share);
      }
      exchange(messages);
      total.terms = by_node;
      total.count = static_cast<int>(counterparts_.size()) + 1;
    }
    launch_transfer(share, total, arrivals, totals_.channel->before_send(stream, bytes), stream);
    totals_.channel->after_send(stream);
    const Collect<Word> collect{words, static_cast<const Word*>(totals_.incoming), share};
    launch_transfer(count, collect, totals_.channel->before_receive(stream), {}, stream);
  }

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
      Word total = 0;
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

    explicit AllToAll(Transport& transport) : channel(transport.make_channel()) {}

    void connect(const std::vector<int>& mates) {
      std::vector<Parcel> parcels;
      for (const int rank : mates) parcels.push_back({rank, kPlaceBytes});
      const Channel::Addresses& addresses = channel->connect(parcels, parcels);
      outgoing = DeviceBuffer<void*>(addresses.outgoing);
      incoming = addresses.incoming;
    }
  };

  AllToAll terms_, totals_;
  int mates_;
  std::vector<int> counterparts_;
  DeviceBuffer<std::byte> by_node_;
};

}  // namespace tessera
