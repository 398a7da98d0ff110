#include "cpu/cpu_mesh.hpp"

namespace tessera {

CpuMesh::CpuMesh(const MeshSetup& setup)
    : setup_(setup),
      charge_sums_(setup.size()),
      values_(setup.size()),
      spectrum_(setup.spectrum_size()),
      fft_({setup.points.x, setup.points.y, setup.points.z}, 1) {}

template <class Function>
void CpuMesh::solve(HostStream& stream, const Function& influence, Faults faults) {
  stream.for_each(setup_.size() / kPointsPerRun,
                  TakeCharges<P>{charge_sums_.data(), values_.data(), 1 / setup_.charge_scale<P>(), faults});
  fft_.forward(stream, values_.data(), spectrum_.data());
  stream.for_each(setup_.spectrum_size(),
                  Convolve<Function>{spectrum_.data(), influence, SpectrumColumns::all_of(setup_.points)});
  fft_.backward(stream, spectrum_.data(), values_.data());
}

template void CpuMesh::solve(HostStream&, const Influence<P>&, Faults);
template void CpuMesh::solve(HostStream&, const StoredInfluence<double>&, Faults);

}  // namespace tessera
