#pragma once

#include "decomposition/mesh/local_kernel.hpp"

namespace tessera {

// Convolves a rank's block of the fine mesh with the local kernel. The transform takes the block to be periodic, which
// spoils the potential only within the kernel's reach of its faces.
template <class Platform>
class BlockSolver {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  BlockSolver(Stream& stream, const MeshSetup& mesh, const InfluenceTables<B>& influence, Vec3i extent)
      : setup_(with_points(mesh, extent)),
        grid_(setup_),
        kernel_(stream, influence, mesh.points, extent),
        fft_({extent.x, extent.y, extent.z}, 1),
        values_(setup_.size()),
        own_spectrum_(setup_.spectrum_size()),
        joint_spectrum_(setup_.spectrum_size()) {}

  [[nodiscard]] GridView<typename P::Int> charges() { return {grid_.charge_grid().data(), setup_.points}; }
  [[nodiscard]] GridView<Real> potential() { return {grid_.potential(), setup_.points}; }

  void follow_box(Stream& stream) { kernel_.follow_box(stream); }

  // On a step with sums, before the other ranks' charges are added. A rank counts half the energy of its own charges in
  // the field of all, so the ranks together count each pair once.
  void note_own_charges(Stream& stream) { transform_charges(stream, own_spectrum_.data()); }

  // Clears the charges. The sums have transforms of their own, so the potential has the same bits without them.
  void solve(Stream& stream, const ScalarSums& sums, Faults faults) {
    if (sums) {
      transform_charges(stream, joint_spectrum_.data());
      kernel_.add_energy(stream, own_spectrum_.data(), joint_spectrum_.data(), sums);
    }
    grid_.solve(stream, kernel_.influence(), faults);
  }

  // A part of those two. nvcc allows a kernel's lambda only in a public function.
  void transform_charges(Stream& stream, Complex<Real>* spectrum) {
    const typename P::Int* units = charges().first;
    Real* values = values_.data();
    const auto charge_per_unit = static_cast<Real>(1 / setup_.charge_scale<P>());
    stream.for_each(setup_.size(),
                    [=] HOST_DEVICE(int i) { values[i] = static_cast<Real>(units[i]) * charge_per_unit; });
    fft_.forward(stream, values, spectrum);
  }

 private:
  static MeshSetup with_points(MeshSetup mesh, Vec3i points) {
    mesh.points = points;
    return mesh;
  }

  MeshSetup setup_;
  typename Platform::Mesh grid_;
  LocalKernel<B> kernel_;
  typename Platform::RealFft fft_;
  typename B::template Buffer<Real> values_;
  typename B::template Buffer<Complex<Real>> own_spectrum_, joint_spectrum_;
};

}  // namespace tessera
