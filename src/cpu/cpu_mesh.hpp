// PME's transforms and convolution in double precision, written plainly: the oracle for the GPU's.
#pragma once

#include <span>
#include <vector>

#include "cpu/cpu_fft.hpp"

namespace tessera {

class CpuMesh {
 public:
  using P = DoublePrecision;

  explicit CpuMesh(const MeshSetup& setup);

  [[nodiscard]] std::span<P::Int> charge_grid() { return charge_sums_; }
  // Turns the charge grid into the potential, and clears it. The function is an Influence or a StoredInfluence.
  template <class Function>
  void solve(HostStream& stream, const Function& influence, Faults faults);
  [[nodiscard]] double* potential() { return values_.data(); }

 private:
  MeshSetup setup_;
  std::vector<P::Int> charge_sums_;
  std::vector<double> values_;
  std::vector<Complex<double>> spectrum_;
  CpuRealFft fft_;
};

}  // namespace tessera
