#include "cuda/gpu_mesh.cuh"

namespace tessera {

GpuMesh::GpuMesh(const MeshSetup& setup)
    : setup_(setup), charge_sums_(setup.size()), values_(setup.size()), spectrum_(setup.spectrum_size()) {
  if (MatrixSolver::suits(setup.points)) {
    matrices_.emplace(setup.points);
  } else if (!setup.on_own_rank) {
    fused_ = FusedSolver::for_grid(setup.points, setup.is_shared);
  }
  if (!matrices_ && !fused_) fft_.emplace(std::vector{setup.points.x, setup.points.y, setup.points.z}, 1);
}

template <class Function>
void GpuMesh::solve(DeviceStream& stream, const Function& influence, Faults faults) {
  const TakeCharges<P> charges{charge_sums_.data(), values_.data(), static_cast<float>(1 / setup_.charge_scale<P>()),
                               faults};
  if (matrices_) return matrices_->solve(stream, charges, influence, &spectrum_.data()->real);
  if (fused_) return fused_->solve(stream, charges, influence, spectrum_.data());

  stream.for_each(setup_.size() / kPointsPerRun, charges);
  fft_->forward(stream, values_.data(), spectrum_.data());
  stream.for_each(setup_.spectrum_size(),
                  Convolve<Function>{spectrum_.data(), influence, SpectrumColumns::all_of(setup_.points)});
  fft_->backward(stream, spectrum_.data(), values_.data());
}

template void GpuMesh::solve(DeviceStream&, const Influence<SinglePrecision>&, Faults);
template void GpuMesh::solve(DeviceStream&, const StoredInfluence<float>&, Faults);

}  // namespace tessera
