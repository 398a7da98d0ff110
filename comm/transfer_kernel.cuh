#pragma once

#include <algorithm>
#include <cuda/atomic>
#include <utility>

#include "comm/signals.hpp"
#include "core/early_launch.cuh"
#include "core/math.hpp"

namespace tessera {

inline constexpr int kOneWarp = 32;
inline constexpr int kTransferBlockSize = 256;

using SharedTurn = cuda::atomic_ref<Turn, cuda::thread_scope_system>;

__device__ inline std::uint64_t gpu_nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

template <class Condition>
__device__ void spin_until(Condition has_arrived, SpinDeadline deadline, int rank) {
  // Reading the host's memory is slow, so only a long wait looks whether an earlier one has given up.
  constexpr std::uint64_t kLongWait = 10'000'000;
  const std::uint64_t start = gpu_nanoseconds();
  while (!has_arrived()) {
    const std::uint64_t waited = gpu_nanoseconds() - start;
    if (waited < kLongWait) continue;
    const cuda::atomic_ref<int, cuda::thread_scope_system> late_rank(*deadline.late_rank);
    if (late_rank.load(cuda::memory_order_relaxed) >= 0) return;
    if (waited > deadline.nanoseconds) return late_rank.store(rank, cuda::memory_order_relaxed);
  }
}

__device__ inline void await_sender(const Arrivals& arrivals, int rank) {
  const Turn turn = arrivals.progress->turn;
  const SharedTurn reached(arrivals.turns[rank]);
  spin_until([&] { return reached.load(cuda::memory_order_acquire) >= turn; }, arrivals.deadline, rank);
  if (arrivals.delay == 0) return;
  for (const std::uint64_t end = arrivals.progress->sent_at + arrivals.delay; gpu_nanoseconds() < end;) continue;
}

__device__ inline void await_in_block(const Arrivals& arrivals) {
  await_earlier_kernels();
  if (arrivals.progress == nullptr) return;
  for (int i = static_cast<int>(threadIdx.x); i < arrivals.count; i += static_cast<int>(blockDim.x))
    await_sender(arrivals, arrivals.senders[i]);
  __syncthreads();
}

// The count of blocks orders all their writes before the last one's fence.
__device__ inline void signal_from_last_block(const Signals& signals) {
  if (signals.progress == nullptr) return;
  __syncthreads();
  if (threadIdx.x != 0) return;
  SendProgress& progress = *signals.progress;
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> blocks_done(progress.blocks_done);
  if (blocks_done.fetch_add(1, cuda::memory_order_acq_rel) + 1 < gridDim.x) return;
  blocks_done.store(0, cuda::memory_order_relaxed);
  const Turn turn = ++progress.turn;
  progress.sent_at = gpu_nanoseconds();
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_system);
  for (int i = 0; i < signals.count; ++i) SharedTurn(*signals.receivers[i]).store(turn, cuda::memory_order_relaxed);
}

template <class Body>
__global__ void __launch_bounds__(kTransferBlockSize)
    transfer_kernel(int count, const __grid_constant__ Body body, const __grid_constant__ Arrivals arrivals,
                    const __grid_constant__ Signals signals, bool admits_next) {
  await_in_block(arrivals);
  if (admits_next) admit_next_kernel();
  const auto stride = static_cast<int>(gridDim.x * kTransferBlockSize);
  for (auto i = static_cast<int>(blockIdx.x * kTransferBlockSize + threadIdx.x); i < count; i += stride) body(i);
  signal_from_last_block(signals);
}

// One warp does these two.
void await_on_stream(const Arrivals& arrivals, void* stream);
void signal_on_stream(const Signals& signals, void* stream);

// Waits for the arrivals, calls body(i) for each item, and then signals. `admits_next` is as in admit_next_kernel.
template <class Body>
void launch_transfer(int count, const Body& body, Arrivals arrivals, const Signals& signals, void* stream,
                     bool admits_next = false) {
  // Each block that signals ends in an atomic on one word.
  constexpr int kMostBlocks = 1024;
  // A few items for each thread cost less than a kernel that only waits.
  constexpr int kMostRounds = 4;
  int blocks = divide_up(count, kTransferBlockSize);
  const bool may_wait = arrivals.most_blocks > 0 && blocks <= kMostRounds * arrivals.most_blocks;
  blocks = std::min(blocks, may_wait ? arrivals.most_blocks : kMostBlocks);
  if (blocks == 0 || blocks > arrivals.most_blocks) await_on_stream(std::exchange(arrivals, {}), stream);
  if (blocks == 0) return signal_on_stream(signals, stream);
  launch_early(transfer_kernel<Body>, {blocks, kTransferBlockSize}, static_cast<cudaStream_t>(stream), count, body,
               arrivals, signals, admits_next);
}

}  // namespace tessera
