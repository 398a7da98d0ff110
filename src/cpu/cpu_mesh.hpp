// PME's transforms and convolution in double precision, written plainly: the oracle for the GPU's.
#pragma once

#include <span>
#include <vector>

#include "cpu/cpu_fft.hpp"

namespace tessera {

class CpuMesh {
 public:
  using P = DoublePrecision;

  CpuMesh(const MeshSetup& setup, const Lattice<P>* lattice);

  [[nodiscard]] std::span<P::Int> charge_grid() { return charge_sums_; }
  // Turns the charge grid into the potential, and clears it.
  void solve(HostStream& stream, const ScalarSums& sums, Faults faults);
  [[nodiscard]] const double* potential() const { return values_.data(); }

 private:
  MeshSetup setup_;
  const Lattice<P>* lattice_;
  std::vector<double> tables_;
  std::vector<P::Int> charge_sums_;
  std::vector<double> values_;
  std::vector<Complex<double>> spectrum_;
  CpuRealFft fft_;
};

}  // namespace tessera
