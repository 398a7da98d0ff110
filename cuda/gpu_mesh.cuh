#pragma once

#include <span>

#include "cuda/fused_solver.cuh"
#include "cuda/gpu_fft.cuh"
#include "cuda/matrix_solver.cuh"

namespace tessera {

// PME's transforms and convolution in single precision. cpu/cpu_mesh.hpp describes the interface.
class GpuMesh {
 public:
  using P = SinglePrecision;

  explicit GpuMesh(const MeshSetup& setup);

  [[nodiscard]] std::span<P::Int> charge_grid() { return {charge_sums_.data(), charge_sums_.size()}; }
  template <class Function>
  void solve(DeviceStream& stream, const Function& influence, Faults faults);
  [[nodiscard]] float* potential() { return values_.data(); }

 private:
  MeshSetup setup_;
  DeviceBuffer<P::Int> charge_sums_;
  DeviceBuffer<float> values_;
  DeviceBuffer<Complex<float>> spectrum_;
  // One of these, from small grids to large. The second's few blocks are meant to run beside the pair kernel, so a PME
  // rank takes cuFFT.
  std::optional<MatrixSolver> matrices_;
  std::optional<FusedSolver> fused_;
  std::optional<GpuRealFft> fft_;
};

}  // namespace tessera
