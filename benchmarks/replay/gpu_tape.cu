#include <array>
#include <stdexcept>

#include "benchmarks/replay/tape.hpp"
#include "comm/local_copies.hpp"
#include "comm/transfer_kernel.cuh"

namespace tessera {
namespace {

// Such blocks fit beside a full load of pair kernels.
constexpr int kBlockSize = 128;
constexpr int kMostBlocks = 132;
constexpr int kMostPieces = 128;

// Not a DeviceBuffer, whose allocation would outdate the graphs.
using Memory = std::unique_ptr<std::byte, decltype(&cudaFree)>;

Memory allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating a tape");
  return {static_cast<std::byte*>(memory), cudaFree};
}

HOST_DEVICE std::size_t padded(std::size_t bytes) { return divide_up(bytes, sizeof(uint4)) * sizeof(uint4); }

Tape::Buffers joined(const Tape::Buffers& buffers) {
  Tape::Buffers runs;
  for (const std::span<std::byte> buffer : buffers) {
    const bool follows = !runs.empty() && runs.back().data() + runs.back().size() == buffer.data();
    if (follows) runs.back() = {runs.back().data(), runs.back().size() + buffer.size()};
    if (!follows) runs.push_back(buffer);
  }
  return runs;
}

struct Head {
  const std::byte* place;
  unsigned blocks_done;
};

struct Pieces {
  int count;
  std::array<std::byte*, kMostPieces> starts;
  std::array<unsigned, kMostPieces> sizes;
};

template <class Word>
__device__ void copy(std::byte* to, const std::byte* from, std::size_t bytes) {
#pragma unroll 4
  for (std::size_t i = blockIdx.x * kBlockSize + threadIdx.x; i < bytes / sizeof(Word); i += gridDim.x * kBlockSize)
    reinterpret_cast<Word*>(to)[i] = reinterpret_cast<const Word*>(from)[i];
}

__global__ void play_kernel(const __grid_constant__ Pieces pieces, Head* head, std::uint64_t nanoseconds) {
  const std::uint64_t start = gpu_nanoseconds();
  const std::byte* from = head->place;
  for (int i = 0; i < pieces.count; from += padded(pieces.sizes[i++])) {
    std::byte* to = pieces.starts[i];
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(to) % sizeof(uint4) == 0;
    const std::size_t bulk = is_aligned ? pieces.sizes[i] / sizeof(uint4) * sizeof(uint4) : 0;
    copy<uint4>(to, from, bulk);
    copy<unsigned>(to + bulk, from + bulk, pieces.sizes[i] - bulk);
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  if (atomicInc(&head->blocks_done, gridDim.x - 1) == gridDim.x - 1) head->place = from;
  while (blockIdx.x == 0 && gpu_nanoseconds() - start < nanoseconds) continue;
}

class GpuTape final : public Tape {
 public:
  void record(const Buffers& buffers, void* stream) override {
    for (const std::span<std::byte> run : joined(buffers)) {
      if (reels_.empty() || reels_.back().used + padded(run.size()) > reels_.back().capacity) {
        const std::size_t capacity = std::max(length_ / 4, 2 * padded(run.size()));
        reels_.push_back({allocate(capacity), capacity, 0});
      }
      copy_on_gpu(reels_.back().memory.get() + reels_.back().used, run.data(), run.size(), stream);
      reels_.back().used += padded(run.size());
      length_ += padded(run.size());
    }
  }

  void rewind() override {
    check(cudaDeviceSynchronize(), "recording");
    if (!whole_) whole_ = allocate(length_ + 1);
    std::byte* end = whole_.get();
    for (const Reel& reel : reels_) copy_on_gpu(std::exchange(end, end + reel.used), reel.memory.get(), reel.used, {});
    const Head head{whole_.get(), 0};
    copy_on_gpu(head_.get(), &head, sizeof(head), {});
    check(cudaDeviceSynchronize(), "rewinding");
    reels_.clear();
  }

  void play(const Buffers& buffers, double microseconds, void* stream) override {
    constexpr std::size_t kBytesPerBlock = 4 * kBlockSize * sizeof(uint4);
    Pieces pieces{};
    std::size_t bytes = 1;
    for (const std::span<std::byte> run : joined(buffers)) {
      pieces.starts.at(pieces.count) = run.data();
      pieces.sizes.at(pieces.count++) = static_cast<unsigned>(run.size());
      bytes += run.size();
    }
    const auto blocks = static_cast<int>(std::min<std::size_t>(divide_up(bytes, kBytesPerBlock), kMostBlocks));
    play_kernel<<<blocks, kBlockSize, 0, static_cast<cudaStream_t>(stream)>>>(
        pieces, reinterpret_cast<Head*>(head_.get()), static_cast<std::uint64_t>(1e3 * microseconds));
    check_launch();
  }

 private:
  struct Reel {
    Memory memory;
    std::size_t capacity;
    std::size_t used;
  };

  std::vector<Reel> reels_;
  std::size_t length_ = 0;
  Memory whole_{nullptr, cudaFree};
  Memory head_ = allocate(sizeof(Head));
};

}  // namespace

std::unique_ptr<Tape> make_gpu_tape() { return std::make_unique<GpuTape>(); }

void finish_gpu_work() { check(cudaDeviceSynchronize(), "running kernels"); }

}  // namespace tessera
