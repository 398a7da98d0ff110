// The middle of a mesh's solve: a block transforms a few columns along x, convolves them, and transforms them back.
#pragma once

#include "cuda/line_fft.cuh"

namespace tessera {

inline constexpr int kColumnsPerBlock = 8;  // 64 bytes of each plane

// How a block holds its columns in shared memory, side by side.
constexpr int most_values_in_block(int radix) { return kLargestRadix * radix * kColumnsPerBlock; }
__device__ inline Lines columns_in_block() { return {SmallDivisor(kColumnsPerBlock), 1, kColumnsPerBlock}; }

template <class Body>
__device__ void for_each_in_block(int count, Body body) {
#pragma unroll 4
  for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) body(i);
}

// A thread stays with one column.
__device__ inline int own_column() {
  return static_cast<int>(blockIdx.x * kColumnsPerBlock + threadIdx.x % kColumnsPerBlock);
}

// The spectrum is a matrix of planes by columns, and m has the own column's frequencies along y and z. Calls
// store(plane, value) with the complex conjugate of that column's results.
template <int kRadix, class Function, class Store>
__device__ void convolve_columns(const LineFft& fft, const ComplexF* spectrum, int columns, Vec3i m,
                                 const Function& influence, Store store) {
  __shared__ ComplexF values[most_values_in_block(kRadix)];
  const int count = fft.length() * kColumnsPerBlock;
  const int column = own_column();
  const bool exists = column < columns;

  for_each_in_block(
      count, [&](int i) { values[i] = exists ? spectrum[i / kColumnsPerBlock * columns + column] : ComplexF{}; });
  fft.to_frequencies<kRadix>(values, columns_in_block());
  for_each_in_block(exists ? count : 0, [&](int i) {
    m.x = fft.frequency_at(i / kColumnsPerBlock);
    values[i] = conjugate(influence.apply(m, values[i], static_cast<int>(blockIdx.x) * count + i));
  });
  fft.from_frequencies<kRadix>(values, columns_in_block());
  for_each_in_block(exists ? count : 0, [&](int i) { store(i / kColumnsPerBlock, values[i]); });
}

}  // namespace tessera
