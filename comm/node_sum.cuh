#pragma once

#include <array>

#include "comm/transfer_kernel.cuh"
#include "comm/transport.hpp"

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
  }

  [[nodiscard]] std::size_t most_bytes() const { return kPlaceBytes * terms_.ranks; }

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

    __device__ void operator()(int i) const {
      Word total{};
#pragma unroll 8
      for (int term = 0; term < count; ++term) total += terms[term * kPlace<Word> + i];
#pragma unroll 8
      for (int rank = 0; rank < receivers; ++rank) static_cast<Word*>(places[rank])[i] = total;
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

  // Launches the kernel that adds up what has come one way, and writes it for the other.
  template <class Word>
  static void pass_total(const AllToAll& from, const AllToAll& to, int share, void* stream) {
    const Total<Word> total{static_cast<const Word*>(from.addresses.incoming), from.ranks, to.addresses.places,
                            to.ranks};
    const Arrivals arrivals = from.channel->before_receive(stream);
    launch_transfer(share, total, arrivals, to.channel->before_send(stream, share * sizeof(Word)), stream);
  }

  template <class Word>
  void add_in_shares(Word* words, int count, void* stream, const Receipt& receipt) {
    const int share = divide_up(count, terms_.ranks);
    const Scatter<Word> scatter{words, terms_.addresses.places, share};
    launch_transfer(count, scatter, {}, terms_.channel->before_send(stream, share * sizeof(Word)), stream);
    terms_.channel->after_send(stream);

    const bool leaves_node = between_nodes_.channel != nullptr;
    if (leaves_node) pass_total<Word>(terms_, between_nodes_, share, stream);
    if (receipt) receipt();
    if (leaves_node) between_nodes_.channel->after_send(stream);
    pass_total<Word>(leaves_node ? between_nodes_ : terms_, totals_, share, stream);
    totals_.channel->after_send(stream);

    const Collect<Word> collect{words, static_cast<const Word*>(totals_.addresses.incoming), share};
    launch_transfer(count, collect, totals_.channel->before_receive(stream), {}, stream);
  }

  AllToAll terms_, between_nodes_, totals_;
};

}  // namespace tessera
