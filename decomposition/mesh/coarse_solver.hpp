#pragma once

#include <span>

#include "decomposition/mesh/separable_map.hpp"
#include "decomposition/mesh/solved_mesh.hpp"

namespace tessera {

template <class P>
struct RoundInto {
  GridView<typename P::Int> grid;
  typename P::Real scale;

  HOST_DEVICE void operator()(Vec3i point, typename P::Real value) const {
    grid[point] = round_to<typename P::Int>(scale * value);
  }
};

template <class Real>
struct AddInto {
  GridView<Real> grid;

  HOST_DEVICE void operator()(Vec3i point, Real value) const { grid[point] += value; }
};

// The coarse level of a two-level mesh, whole, and the ways to it from a window on the fine mesh and back. The one is
// the transpose of the other, so the forces are the gradient of the energy.
template <class Platform>
class CoarseSolver {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  CoarseSolver(const MeshSetup& fine, const Lattice<P>* lattice)
      : fine_(fine), setup_(coarse_mesh(fine)), grid_(setup_, coarse_influence(fine), lattice) {}

  void plan(Stream& stream, const MeshPatch& window) {
    const AxisMatrices matrices = restriction(fine_, window);
    from_window_.plan(stream, matrices);
    to_window_.plan(stream, transposed(matrices));
  }

  // They are integers again afterwards, so their sum over the ranks does not depend on the transport.
  void take_charges(Stream& stream, GridView<typename P::Int> window) {
    const auto scale = static_cast<Real>(setup_.charge_scale<P>() / fine_.charge_scale<P>());
    from_window_.apply(stream, window, RoundInto<P>{{charges().data(), setup_.points}, scale});
  }

  [[nodiscard]] std::span<typename P::Int> charges() { return grid_.charge_grid(); }

  // All that does not need the window's potential yet.
  void solve(Stream& stream, const ScalarSums& sums, Faults faults) {
    grid_.solve(stream, sums, faults);
    to_window_.begin(stream, GridView<Real>{grid_.potential(), setup_.points});
  }

  void add_potential(Stream& stream, GridView<Real> window) { to_window_.finish(stream, AddInto<Real>{window}); }

 private:
  MeshSetup fine_;
  MeshSetup setup_;
  SolvedMesh<Platform> grid_;
  SeparableMap<B, GridChange::kShrinks> from_window_;
  SeparableMap<B, GridChange::kGrows> to_window_;
};

}  // namespace tessera
