// Successive slots are close in space, so a block first adds its atoms into a tile in shared memory. Far fewer
// atomics then reach the L2 cache, whose rate for them is the limit otherwise.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <climits>

#include "cuda/mesh_stencil.cuh"

namespace tessera {

inline constexpr int kSpreadAtoms = 64;
inline constexpr int kTileCapacity = 2560;

// The rows of a block's threads have the same atoms, and share out the planes of their stencils.
inline constexpr int kSpreadRows = 2;
inline constexpr int kSpreadThreads = kSpreadRows * kSpreadAtoms;

__device__ inline int thread_in_block() { return static_cast<int>(threadIdx.y * kSpreadAtoms + threadIdx.x); }

// Calls add(i, j, k, value) for this thread's points of the stencil.
template <int kOrder, class Add>
__device__ void deposit(const Stencil<kOrder>& stencil, float charge, Add add) {
  UNROLL for (int i = 0; i < kOrder; ++i) {
    if (i % kSpreadRows != static_cast<int>(threadIdx.y)) continue;
    const float in_plane = charge * stencil.x.weights[i];
    UNROLL for (int k = 0; k < kOrder; ++k) {
      const float in_row = in_plane * stencil.z.weights[k];
      UNROLL for (int j = 0; j < kOrder; ++j) add(i, j, k, round_to<int>(in_row * stencil.y.weights[j]));
    }
  }
}

struct TileBounds {
  Vec3i low;
  Vec3i high;

  [[nodiscard]] __device__ bool is_empty() const { return low.x > high.x; }
  template <int kOrder>
  [[nodiscard]] __device__ Vec3i extent() const {
    return high - low + Vec3i{kOrder, kOrder, kOrder};
  }
  template <int kOrder>
  [[nodiscard]] __device__ bool fits() const {
    return is_empty() || product(extent<kOrder>().template as<float>()) <= kTileCapacity;
  }
};

// Over the block's threads that take part.
__device__ inline TileBounds bounds_of(Vec3i offset, bool takes_part) {
  namespace cg = cooperative_groups;
  constexpr int kWarps = kSpreadAtoms / kWarpSize;
  __shared__ int by_warp[kWarps][2][3];
  const auto warp = cg::tiled_partition<kWarpSize>(cg::this_thread_block());
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    const int low = cg::reduce(warp, takes_part ? offset[axis] : INT_MAX, cg::less<int>());
    const int high = cg::reduce(warp, takes_part ? offset[axis] : INT_MIN, cg::greater<int>());
    if (lane_index() != 0 || threadIdx.y != 0) continue;
    by_warp[threadIdx.x / kWarpSize][0][axis] = low;
    by_warp[threadIdx.x / kWarpSize][1][axis] = high;
  }
  __syncthreads();
  TileBounds bounds{{INT_MAX, INT_MAX, INT_MAX}, {INT_MIN, INT_MIN, INT_MIN}};
  UNROLL for (const auto& ends : by_warp) {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      bounds.low[axis] = std::min(bounds.low[axis], ends[0][axis]);
      bounds.high[axis] = std::max(bounds.high[axis], ends[1][axis]);
    }
  }
  return bounds;
}

// The corner is a point of the grid. A thread keeps its place in the planes, and so works out few addresses.
__device__ inline void flush_tile(const int* tile, Vec3i corner, Vec3i extent, Vec3i points, int* grid) {
  // Dividing by multiplication is exact for numbers as small as these.
  const unsigned per_row = UINT_MAX / extent.z + 1;
  const int tile_plane = extent.y * extent.z;
  const int plane = points.y * points.z;
#pragma unroll 1
  for (int place = thread_in_block(); place < tile_plane; place += kSpreadThreads) {
    const int row = static_cast<int>(__umulhi(place, per_row));
    int index = corner.x * plane + wrap_twice(corner.y + row, points.y) * points.z +
                wrap_twice(corner.z + place - row * extent.z, points.z);
#pragma unroll 2
    for (int x = 0; x < extent.x; ++x, index = wrap_once(index + plane, points.x * plane)) {
      if (const int value = tile[x * tile_plane + place]; value != 0) atomicAdd(element(grid, index), value);
    }
  }
}

template <int kOrder>
__device__ void add_directly(const Stencil<kOrder>& stencil, float charge, Vec3i points, int* grid) {
  deposit(stencil, charge, [&](int i, int j, int k, int value) {
    const int row = wrap_once(stencil.first.x + i, points.x) * points.y + wrap_once(stencil.first.y + j, points.y);
    atomicAdd(grid + (row * points.z + wrap_once(stencil.first.z + k, points.z)), value);
  });
}

// The offsets and their bounds count from the point `middle`.
template <int kOrder>
__device__ void add_through_tile(const Stencil<kOrder>& stencil, float charge, Vec3i middle, Vec3i offset,
                                 TileBounds bounds, Vec3i points, int* grid) {
  alignas(int4) __shared__ int tile[kTileCapacity];
  if (bounds.is_empty()) return;
  const Vec3i extent = bounds.extent<kOrder>();
#pragma unroll 1
  for (int run = thread_in_block(); 4 * run < product(extent); run += kSpreadThreads)
    reinterpret_cast<int4*>(tile)[run] = {};
  __syncthreads();
  if (charge != 0) {
    const Vec3i at = offset - bounds.low;
    int* own = tile + ((at.x * extent.y + at.y) * extent.z + at.z);
    deposit(stencil, charge,
            [&](int i, int j, int k, int value) { atomicAdd(own + ((i * extent.y + j) * extent.z + k), value); });
  }
  __syncthreads();
  Vec3i corner;
  UNROLL for (int axis = 0; axis < 3; ++axis) corner[axis] =
      wrap_twice(middle[axis] + bounds.low[axis] + points[axis], points[axis]);
  flush_tile(tile, corner, extent, points, grid);
}

template <int kOrder, bool kDividesZ>
struct SpreadCharges {
  static constexpr int kMostThreads = kSpreadThreads;
  static constexpr int kLeastBlocks = 0;

  MeshAtoms<SinglePrecision> atoms;
  float charge_scale;
  int* grid;
  Faults faults;
  bool admits_solver;

  __device__ void operator()() const {
    const auto& [particles, count, patch] = atoms;
    await_earlier_kernels();
    if (admits_solver) admit_next_kernel();
    const int first = static_cast<int>(blockIdx.x) * kSpreadAtoms;
    const int slot = first + static_cast<int>(threadIdx.x);
    const Particle<SinglePrecision> particle = particles[std::min(slot, count - 1)];
    const float charge = slot < count ? particle.charge * charge_scale : 0;
    const Stencil<kOrder> stencil(particle.position, patch);
    if (charge != 0 && !stencil.is_inside) faults.raise(Fault::kAtomTooFast);
    const Vec3i points = patch.extent;

    // Offsets from the middle atom, by the nearest image: the end of one column is then next to the start of the next.
    const Vec3i middle =
        Stencil<kOrder>(particles[std::min(first + kSpreadAtoms / 2, count - kClusterSize)].position, patch).first;
    Vec3i offset;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      const int ahead = wrap_once(stencil.first[axis] - middle[axis] + points[axis], points[axis]);
      offset[axis] = 2 * ahead < points[axis] ? ahead : ahead - points[axis];
    }

    // Where the domains divide z, those two ends are far apart, and each gets a tile of its own.
    TileBounds bounds = bounds_of(offset, charge != 0);
    if (bounds.fits<kOrder>()) return add_through_tile(stencil, charge, middle, offset, bounds, points, grid);
    float left = charge;
    if constexpr (kDividesZ) {
      const bool is_upper = 2 * offset.z > bounds.low.z + bounds.high.z;
      UNROLL for (const bool upper : {false, true}) {
        const float part = is_upper == upper ? charge : 0;
        __syncthreads();
        bounds = bounds_of(offset, part != 0);
        if (!bounds.fits<kOrder>()) continue;
        add_through_tile(stencil, part, middle, offset, bounds, points, grid);
        left -= part;
      }
    }
    if (left != 0) add_directly(stencil, left, points, grid);
  }
};

}  // namespace tessera
