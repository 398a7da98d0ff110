#pragma once

#include "cuda/line_fft.cuh"

namespace tessera {

// From the integer charge grid to the potential in three kernels, where the route through cuFFT takes eight. On a
// small grid each of those costs little more than its launch, and the whole chain is what a step waits for.
class FusedSolver {
 public:
  // Empty unless a plane of the grid fits in shared memory and each axis suits LineFft. A solve that the step waits for
  // takes more of each multiprocessor than one that runs beside the pairs.
  static std::optional<FusedSolver> for_grid(Vec3i points, bool is_awaited);

  // `spectrum` is scratch memory, of the size that cuFFT would need.
  template <class Function>
  void solve(DeviceStream& stream, const TakeCharges<SinglePrecision>& charges, const Function& influence,
             ComplexF* spectrum) const;

  Vec3i points;
  LineFft x, y, z;
  SmallDivisor row_pairs;  // two real rows along z make one complex line
  SmallDivisor row_length;
  SmallDivisor half_row;  // the frequencies along z that are kept: from 0 to below the Nyquist frequency
  int plane_threads;
};

}  // namespace tessera
