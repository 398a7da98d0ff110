// Relaxed atomic operations on integers, for host and device.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>

#include "core/portability.hpp"

namespace tessera {

template <class Int>
HOST_DEVICE void atomic_add(Int& sum, Int value) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(Int) == 4, unsigned, unsigned long long>;
  atomicAdd(reinterpret_cast<Word*>(&sum), static_cast<Word>(value));
#else
  std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
#endif
}

// Adds one, and returns what the count was.
HOST_DEVICE inline int claim_place(int& count) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&count, 1);
#else
  return std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed);
#endif
}

// For sums that whole warps add to: atomics on one address run one after another, so a warp adds up its values first.
// They must be below 2^47 in size.
template <std::size_t kStride, std::size_t N>
HOST_DEVICE void combined_atomic_add(std::int64_t* sums, const std::array<std::int64_t, N>& values) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const unsigned peers =
      __match_any_sync(__activemask(), static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(sums)));
  constexpr int kLowBits = 24;
  std::array<std::int64_t, N> totals;
  UNROLL for (std::size_t i = 0; i < N; ++i) {
    const int low = __reduce_add_sync(peers, static_cast<int>(values[i] & ((1 << kLowBits) - 1)));
    const int high = __reduce_add_sync(peers, static_cast<int>(values[i] >> kLowBits));
    totals[i] = (std::int64_t{high} << kLowBits) + low;
  }
  if (threadIdx.x % warpSize != __ffs(peers) - 1U) return;
#else
  const std::array<std::int64_t, N>& totals = values;
#endif
  UNROLL for (std::size_t i = 0; i < N; ++i) atomic_add(sums[i * kStride], totals[i]);
}

HOST_DEVICE inline void combined_atomic_add(std::int64_t& sum, std::int64_t value) {
  combined_atomic_add<1>(&sum, std::array{value});
}

// For a flag that many threads may set at once.
template <class Int>
HOST_DEVICE void set_flag(Int& flag) {
#ifdef __CUDA_ARCH__
  flag = 1;
#else
  std::atomic_ref(flag).store(1, std::memory_order_relaxed);
#endif
}

HOST_DEVICE inline bool replace_if_equal(int& target, int expected, int desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&target, expected, desired) == expected;
#else
  return std::atomic_ref(target).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
#endif
}

}  // namespace tessera
