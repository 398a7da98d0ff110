#pragma once

#include <span>

#include "cuda/fused_solver.cuh"
#include "cuda/gpu_fft.cuh"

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
  // Its few blocks are meant to run beside the pair kernel. cuFFT serves a PME rank, and large grids.
  std::optional<FusedSolver> fused_;
  std::optional<GpuRealFft> fft_;
};

}  // namespace tessera
