#pragma once

#include "cuda/tile_product.cuh"
#include "physics/mesh.hpp"

namespace tessera {

// From the integer charge grid to the potential in three kernels, as with the FusedSolver, but each transform is a
// product with a matrix of cosines and sines. That is more arithmetic than an FFT, but far fewer instructions in a row,
// and on a small grid those are what a step waits for.
class MatrixSolver {
 public:
  // Whether the GPU has the tensor cores, and the grid is small enough to gain.
  static bool suits(Vec3i points);

  explicit MatrixSolver(Vec3i points);

  // It leaves out the Nyquist frequencies. `spectrum` is scratch memory, of the grid's size.
  template <class Function>
  void solve(DeviceStream& stream, const TakeCharges<SinglePrecision>& charges, const Function& influence,
             float* spectrum) const;

 private:
  Vec3i points_;
  std::array<DeviceBuffer<float4>, 3> to_waves_, from_waves_;
};

}  // namespace tessera
