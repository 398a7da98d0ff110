// Products of a constant matrix with columns of data on the tensor cores, 16 rows by 8 columns to a warp. Those cores
// keep 11 bits of a factor, so each is split in two, and three products come close to single precision.
#pragma once

#include <vector>

#include "cuda/warp.cuh"

namespace tessera {

inline constexpr int kTileRows = 16;
inline constexpr int kTileColumns = 8;
inline constexpr int kTileDepth = 8;

// A lane gives one column. Of the product it gets two rows half a tile apart, and of each two adjacent columns.
using Tile = std::array<float2, 2>;
__device__ inline int given_column() { return lane_index() / 4; }
__device__ inline int tile_row(int half) { return lane_index() / 4 + half * kTileRows / 2; }
__device__ inline int tile_column() { return lane_index() % 4 * 2; }

// A square matrix, padded with zeros. Beyond the largest, an FFT is as fast.
struct TiledMatrix {
  static constexpr int kMostSteps = 6;
  static constexpr int kLargest = kMostSteps * kTileDepth;

  const float4* elements;  // by tile of rows, step in depth, and lane
  int size;

  template <class Element>
  static std::vector<float4> lay_out(int size, Element element) {
    const auto padded = [&](int row, int k) { return row < size && k < size ? element(row, k) : 0.0F; };
    std::vector<float4> elements;
    for (int top = 0; top < size; top += kTileRows) {
      for (int left = 0; left < size; left += kTileDepth) {
        for (int lane = 0; lane < kWarpSize; ++lane) {
          const int row = top + lane / 4;
          const int k = left + lane % 4;
          elements.push_back({padded(row, k), padded(row + 8, k), padded(row, k + 4), padded(row + 8, k + 4)});
        }
      }
    }
    return elements;
  }

  [[nodiscard]] __host__ __device__ int row_tiles() const { return divide_up(size, kTileRows); }

  // column(k) is an element of this lane's given column, of any arithmetic type.
  template <class Column>
  [[nodiscard]] __device__ Tile times(int row_tile, Column column) const {
    const int steps = divide_up(size, kTileDepth);
    const float4* own = elements + (row_tile * steps * kWarpSize + lane_index());
    // All loads overlap.
    std::array<float4, kMostSteps> factors;
    std::array<std::array<decltype(column(0)), 2>, kMostSteps> data;
    UNROLL for (int i = 0; i < kMostSteps; ++i) {
      if (i >= steps) break;
      const int k = i * kTileDepth + lane_index() % 4;
      factors[i] = __ldg(own + i * kWarpSize);
      data[i] = {column(std::min(k, size - 1)), column(std::min(k + 4, size - 1))};
    }
    std::array<float4, 3> sums{};
    UNROLL for (int i = 0; i < kMostSteps; ++i) {
      if (i >= steps) break;
      add_step(factors[i], {static_cast<float>(data[i][0]), static_cast<float>(data[i][1])}, sums);
    }
    const auto [a, b, c] = sums;
    return {{{a.x + (b.x + c.x), a.y + (b.y + c.y)}, {a.z + (b.z + c.z), a.w + (b.w + c.w)}}};
  }

 private:
  static constexpr unsigned kUnusedBits = 0x1FFF;

  __device__ static float cut(float value) { return __uint_as_float(__float_as_uint(value) & ~kUnusedBits); }
  __device__ static float rounded(float value) {
    return cut(__uint_as_float(__float_as_uint(value) + kUnusedBits / 2));
  }

  // One factor is rounded, so that the product of the two remainders, which is left out, has no bias.
  __device__ static void add_step(float4 a, float2 b, std::array<float4, 3>& sums) {
    const float4 a_high{cut(a.x), cut(a.y), cut(a.z), cut(a.w)};
    const float2 b_high{rounded(b.x), rounded(b.y)};
    add_product(a_high, b_high, sums[0]);
    add_product(a_high, {b.x - b_high.x, b.y - b_high.y}, sums[1]);
    add_product({a.x - a_high.x, a.y - a_high.y, a.z - a_high.z, a.w - a_high.w}, b_high, sums[2]);
  }

  __device__ static void add_product([[maybe_unused]] float4 a, [[maybe_unused]] float2 b,
                                     [[maybe_unused]] float4& sum) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
        : "r"(__float_as_uint(a.x)), "r"(__float_as_uint(a.y)), "r"(__float_as_uint(a.z)), "r"(__float_as_uint(a.w)),
          "r"(__float_as_uint(b.x)), "r"(__float_as_uint(b.y)));
#else
    __trap();
#endif
  }
};

}  // namespace tessera
