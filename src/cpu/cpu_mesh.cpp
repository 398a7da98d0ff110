#include "cpu/cpu_mesh.hpp"

namespace tessera {

CpuMesh::CpuMesh(const MeshSetup& setup, const Lattice<P>* lattice)
    : setup_(setup),
      lattice_(lattice),
      tables_(convolution_tables<double>(setup)),
      charge_sums_(setup.size()),
      values_(setup.size()),
      spectrum_(setup.spectrum_size()),
      fft_({setup.points.x, setup.points.y, setup.points.z}, 1) {}

void CpuMesh::solve(HostStream& stream, const ScalarSums& sums, Faults faults) {
  stream.for_each(setup_.size() / kPointsPerRun,
                  TakeCharges<P>{charge_sums_.data(), values_.data(), 1 / setup_.charge_scale<P>(), faults});
  fft_.forward(stream, values_.data(), spectrum_.data());
  const Influence<P> influence(setup_, tables_.data(), tables_.size(), lattice_, sums);
  stream.for_each(setup_.spectrum_size(), Convolve<P>{spectrum_.data(), influence, 0, setup_.spectrum_columns()});
  fft_.backward(stream, spectrum_.data(), values_.data());
}

}  // namespace tessera
