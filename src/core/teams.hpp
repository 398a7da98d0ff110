// Loops whose items are each the work of a team: a block of threads on the GPU, and one thread on the CPU.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/math.hpp"
#include "core/this_backend.hpp"

namespace tessera {

struct TeamShape {
  static constexpr int kLeastThreads = 32;
  static constexpr int kMostThreads = 256;
  static constexpr std::size_t kAlignment = 32;

  int threads = kLeastThreads;
  std::size_t scratch_bytes = 0;  // at most 48 kB
};

// All its threads must make the same calls.
struct Team {
  std::byte* scratch;  // fast memory of its own

  // Calls body(i) for each i from `first` up to `end`, and returns once all those calls have. If there are
  // enough threads, each makes the call of its own number.
  template <class Body>
  HOST_DEVICE void share(int first, int end, Body body) const {
#ifdef __CUDA_ARCH__
    for (int i = first + static_cast<int>(threadIdx.x); i < end; i += static_cast<int>(blockDim.x)) body(i);
#else
    for (int i = first; i < end; ++i) body(i);
#endif
    meet();
  }

  HOST_DEVICE static void meet() {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }

  [[nodiscard]] HOST_DEVICE static bool any(bool own) {
#ifdef __CUDA_ARCH__
    return __syncthreads_or(own ? 1 : 0) != 0;
#else
    return own;
#endif
  }
};

// Both call body(team, item) for each item.
#ifndef __CUDACC__
template <class Body>
void for_each_team(HostStream& /*stream*/, int count, TeamShape shape, Body body) {
  struct alignas(TeamShape::kAlignment) Line {
    std::array<std::byte, TeamShape::kAlignment> bytes;
  };
  constexpr int kWorthThreads = 8;
#pragma omp parallel if (count > kWorthThreads)
  {
    std::vector<Line> scratch(divide_up(shape.scratch_bytes, sizeof(Line)));
#pragma omp for schedule(static)
    for (int i = 0; i < count; ++i) body(Team{reinterpret_cast<std::byte*>(scratch.data())}, i);
  }
}
#else
template <class Body>
__global__ void __launch_bounds__(TeamShape::kMostThreads) for_each_team_kernel(const __grid_constant__ Body body) {
  extern __shared__ __align__(TeamShape::kAlignment) std::byte team_scratch[];
  body(Team{team_scratch}, static_cast<int>(blockIdx.x));
}

template <class Body>
void for_each_team(DeviceStream& stream, int count, TeamShape shape, Body body) {
  if (count == 0) return;
  for_each_team_kernel<<<count, shape.threads, shape.scratch_bytes, stream.handle()>>>(body);
  check_launch();
}
#endif

}  // namespace tessera
