// A lane whose parcels a kernel puts into other nodes' memory. That memory is a window of two halves, which take turns,
// since nothing tells a sender when a parcel has left or has been read.
//
//   half 0 | parcels that come | parcels that go |   half 1 | the same |
#pragma once

#include "comm/lane.hpp"
#include "comm/transfer_kernel.cuh"
#include "core/device_buffer.hpp"

namespace tessera {

// Offsets within a half are in bytes.
struct Put {
  int peer;
  int entry;  // among the channel's places
  std::size_t from, to, bytes;
};

// What one block copies of a parcel that has come.
struct Portion {
  static constexpr int kWordsPerThread = 16;
  static constexpr std::size_t kBytes = kWordsPerThread * kTransferBlockSize * sizeof(unsigned);

  std::size_t from;
  unsigned* to;
  std::size_t start, parcel_size;
};

struct Halves {
  std::byte* window;
  std::size_t stride;
};

// A Wire has put(peer, from, to, bytes, half), end_turn(), and has_arrived(half, parcels), which counts all turns.
template <class Wire>
__global__ void __launch_bounds__(kOneWarp)
    put_kernel(const __grid_constant__ Wire wire, Halves halves, const Put* puts, int count, std::size_t used,
               void** places, Turn* turns) {
  await_earlier_kernels();
  const Turn turn = *turns;
  const auto half = static_cast<int>(turn % 2);
  for (int i = static_cast<int>(threadIdx.x); i < count; i += kOneWarp) {
    const Put put = puts[i];
    const std::size_t start = half * halves.stride;
    wire.put(put.peer, start + put.from, start + put.to, std::min(put.bytes, used), half);
    places[put.entry] = halves.window + (1 - half) * halves.stride + put.from;
  }
  __syncwarp();
  if (threadIdx.x != 0) return;
  wire.end_turn();
  *turns = turn + 1;
}

template <class Wire>
__global__ void __launch_bounds__(kTransferBlockSize)
    collect_kernel(const __grid_constant__ Wire wire, Halves halves, const Portion* portions, int count,
                   std::size_t used, int parcels, const Turn* turns, SpinDeadline deadline,
                   const __grid_constant__ Arrivals within_node) {
  await_in_block(within_node);
  const Turn turn = *turns - 1;
  const auto half = static_cast<int>(turn % 2);
  Portion portion = portions[blockIdx.x];
  if (threadIdx.x == 0) spin_until([&] { return wire.has_arrived(half, (turn / 2 + 1) * parcels); }, deadline, 0);
  __syncthreads();
  admit_next_kernel();
  for (int next = static_cast<int>(blockIdx.x + gridDim.x);; next += static_cast<int>(gridDim.x)) {
    const auto* from = reinterpret_cast<const unsigned*>(halves.window + half * halves.stride + portion.from);
    const std::size_t words = (std::min(portion.parcel_size, used) - portion.start) / sizeof(unsigned);
    // All loads come first, or each would wait for the store before it.
    unsigned held[Portion::kWordsPerThread];
    UNROLL for (int i = 0; i < Portion::kWordsPerThread; ++i) {
      if (const unsigned word = i * kTransferBlockSize + threadIdx.x; word < words) held[i] = from[word];
    }
    UNROLL for (int i = 0; i < Portion::kWordsPerThread; ++i) {
      if (const unsigned word = i * kTransferBlockSize + threadIdx.x; word < words) portion.to[word] = held[i];
    }
    if (next >= count) return;
    portion = portions[next];
  }
}

template <class Wire>
class KernelLane : public Lane {
 public:
  void connect(const std::vector<Parcel>& sends, std::vector<void*>& outgoing, const Receives& receives) override {
    const std::vector<Parcel> awaited = cut_into_portions(receives);
    std::size_t end = bytes_in(awaited);
    std::vector<Put> puts;
    for (int i = 0; i < std::ssize(sends); ++i) {
      if (outgoing[i] == nullptr)
        puts.push_back({sends[i].peer, i, std::exchange(end, end + padded(sends[i].size)), 0, sends[i].size});
    }
    halves_ = open(end, awaited, puts);
    for (const Put& put : puts) outgoing[put.entry] = halves_.window + put.from;
    puts_ = DeviceBuffer<Put>(puts);
    turns_ = DeviceBuffer<Turn>(1);
    parcels_ = static_cast<int>(receives.size());
  }

  void send(void** places, std::size_t used, void* stream) override {
    used_ = used;
    if (puts_.size() == 0 && parcels_ == 0) return;
    launch_early(put_kernel<Wire>, {1, kOneWarp}, static_cast<cudaStream_t>(stream), wire(), halves_, puts_.data(),
                 static_cast<int>(puts_.size()), used, places, turns_.data());
  }

  void receive(Arrivals& arrivals, void* stream) override {
    const auto count = static_cast<int>(std::ranges::lower_bound(portion_starts_, used_) - portion_starts_.begin());
    if (count == 0) return;
    launch_early(collect_kernel<Wire>, {std::min(count, most_blocks_), kTransferBlockSize},
                 static_cast<cudaStream_t>(stream), wire(), halves_, portions_.data(), count, used_, parcels_,
                 turns_.data(), deadline(), std::exchange(arrivals, {}));
  }

 protected:
  explicit KernelLane(int most_waiting_blocks) : most_blocks_(most_waiting_blocks) {}

  // All ranks call this. It gives halves of so many bytes, at which nothing has arrived, and says where each put goes.
  // The awaited parcels lie one after another.
  virtual Halves open(std::size_t bytes, const std::vector<Parcel>& awaited, std::vector<Put>& puts) = 0;
  virtual Wire wire() = 0;
  virtual SpinDeadline deadline() = 0;

 private:
  static std::size_t padded(std::size_t bytes) { return divide_up<std::size_t>(bytes, 128) * 128; }

  // They are ordered by their start, so that those in use come first. Returns the parcels with their padding.
  std::vector<Parcel> cut_into_portions(const Receives& receives) {
    std::vector<Parcel> awaited;
    std::vector<Portion> portions;
    for (const auto& [peer, data] : receives) {
      const std::size_t place = bytes_in(awaited);
      for (std::size_t start = 0; start < data.size(); start += Portion::kBytes)
        portions.push_back({place + start, reinterpret_cast<unsigned*>(data.data() + start), start, data.size()});
      awaited.push_back({peer, padded(data.size())});
    }
    std::ranges::stable_sort(portions, {}, &Portion::start);
    portions_ = DeviceBuffer<Portion>(portions);
    portion_starts_.clear();
    for (const Portion& portion : portions) portion_starts_.push_back(portion.start);
    return awaited;
  }

  int most_blocks_;
  Halves halves_{};
  DeviceBuffer<Put> puts_;
  DeviceBuffer<Portion> portions_;
  std::vector<std::size_t> portion_starts_;
  DeviceBuffer<Turn> turns_;
  int parcels_ = 0;
  std::size_t used_ = 0;
};

}  // namespace tessera
