// The matrices are too small for cuBLAS to pay, and it could not read integers or a box within a grid.
#pragma once

#include "comm/transfer_kernel.cuh"
#include "core/device_backend.cuh"
#include "physics/axis_product.hpp"

namespace tessera {

// A block's share of the result. A thread has two of its lines and four of its rows.
struct ProductTile {
  static constexpr int kLines = 32;
  static constexpr int kRows = 64;
  static constexpr int kDepth = 64;  // the columns that are loaded at once
  static constexpr int kThreads = kLines / 2 * kRows / 4;
  static constexpr int kRowStride = kRows / 4;  // between a thread's rows, so that a warp writes successive words

  alignas(8) float values[kDepth][kLines];
  alignas(16) float weights[kDepth][kRowStride][4];

  // All loads are issued before the first store, so that their latencies overlap. Beyond the grid they repeat its edge.
  template <class Product>
  __device__ void load(const Product& product, int first_line, int first_row, int first_column) {
    constexpr int kValueStep = kThreads / kLines;
    constexpr int kWeightStep = kThreads / kRows;
    const int thread = static_cast<int>(threadIdx.x);
    const int line = thread % kLines;
    const int row = thread % kRows;
    const auto column = [&](int offset) { return min(first_column + offset, product.extent.x - 1); };
    const float* matrix = product.matrix + min(first_row + row, product.rows - 1);
    std::array<float, kDepth / kValueStep> own_values;
    std::array<float, kDepth / kWeightStep> own_weights;
    UNROLL for (int i = 0; i < kDepth / kValueStep; ++i) own_values[i] =
        product.read(min(first_line + line, product.lines() - 1), column(i * kValueStep + thread / kLines));
    UNROLL for (int i = 0; i < kDepth / kWeightStep; ++i) own_weights[i] =
        matrix[column(i * kWeightStep + thread / kRows) * product.rows];
    UNROLL for (int i = 0; i < kDepth / kValueStep; ++i) values[i * kValueStep + thread / kLines][line] = own_values[i];
    UNROLL for (int i = 0; i < kDepth / kWeightStep; ++i)
        weights[i * kWeightStep + thread / kRows][row % kRowStride][row / kRowStride] = own_weights[i];
  }
};

template <class Product>
__global__ void __launch_bounds__(ProductTile::kThreads, 3)
    axis_product_kernel(const __grid_constant__ Product product, bool admits_next,
                        const __grid_constant__ Signals signals) {
  using Tile = ProductTile;
  __shared__ Tile tile;
  await_earlier_kernels();
  if (admits_next) admit_next_kernel();
  if (product.is_idle()) return;
  const int row_tiles = divide_up(product.rows, Tile::kRows);
  const int first_line = static_cast<int>(blockIdx.x) / row_tiles * Tile::kLines;
  const int first_row = static_cast<int>(blockIdx.x) % row_tiles * Tile::kRows;
  const int line = 2 * static_cast<int>(threadIdx.x / Tile::kRowStride);
  const int row = static_cast<int>(threadIdx.x % Tile::kRowStride);

  float sums[2][4] = {};
  for (int first_column = 0; first_column < product.extent.x; first_column += Tile::kDepth) {
    tile.load(product, first_line, first_row, first_column);
    __syncthreads();
    const int depth = min(product.extent.x - first_column, Tile::kDepth);
    UNROLL_BY_EIGHT for (int column = 0; column < depth; ++column) {
      UNROLL for (int i = 0; i < 2; ++i) {
        UNROLL for (int j = 0; j < 4; ++j) sums[i][j] =
            mad(tile.weights[column][row][j], tile.values[column][line + i], sums[i][j]);
      }
    }
    __syncthreads();
  }
  UNROLL for (int i = 0; i < 2; ++i) {
    UNROLL for (int j = 0; j < 4; ++j) {
      const int own_row = first_row + row + j * Tile::kRowStride;
      if (first_line + line + i < product.lines() && own_row < product.rows)
        product.write(first_line + line + i, own_row, sums[i][j]);
    }
  }
  signal_from_last_block(signals);
}

template <class Product>
void multiply_in_tiles(DeviceStream& stream, const Product& product, bool admits_next, const Signals& signals) {
  const int tiles = divide_up(product.lines(), ProductTile::kLines) * divide_up(product.rows, ProductTile::kRows);
  launch_early(axis_product_kernel<Product>, {tiles, ProductTile::kThreads}, stream.handle(), product, admits_next,
               signals);
}

}  // namespace tessera
