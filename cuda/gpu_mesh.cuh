#pragma once

#include <span>

#include "cuda/fused_solver.cuh"
#include "cuda/gpu_fft.cuh"

namespace tessera {

// PME's transforms and convolution in single precision. cpu/cpu_mesh.hpp describes the interface.
class GpuMesh {
 public:
  using P = SinglePrecision;

  GpuMesh(const MeshSetup& setup, const Lattice<P>* lattice);

  [[nodiscard]] std::span<P::Int> charge_grid() { return {charge_sums_.data(), charge_sums_.size()}; }
  void solve(DeviceStream& stream, const ScalarSums& sums, Faults faults);
  [[nodiscard]] const float* potential() const { return values_.data(); }

 private:
  MeshSetup setup_;
  const Lattice<P>* lattice_;
  DeviceBuffer<float> tables_;
  DeviceBuffer<P::Int> charge_sums_;
  DeviceBuffer<float> values_;
  DeviceBuffer<Complex<float>> spectrum_;
  // Its few blocks are meant to run beside the pair kernel. cuFFT serves a PME rank, and large grids.
  std::optional<FusedSolver> fused_;
  std::optional<GpuRealFft> fft_;
};

}  // namespace tessera
