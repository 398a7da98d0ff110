#pragma once

#include <span>

#include "decomposition/mesh/wave_convolution.hpp"

namespace tessera {

template <class Real>
struct RoundInto {
  GridView<std::int64_t> grid;
  Real scale;

  HOST_DEVICE void operator()(Vec3i point, Real value) const { grid[point] = round_to<std::int64_t>(scale * value); }
};

template <class Real>
struct AddInto {
  GridView<Real> grid;

  HOST_DEVICE void operator()(Vec3i point, Real value) const {
#ifdef __CUDA_ARCH__
    atomicAdd(&grid[point], value);  // no other thread adds here, but this one need not wait for the old value
#else
    grid[point] += value;
#endif
  }
};

// The coarse level of a two-level mesh: from the charges in a window on the fine mesh to the longest waves of the box,
// and from those back. The one way is the transpose of the other, so the forces are the gradient of the energy.
template <class B>
class CoarseSolver {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  CoarseSolver(const MeshSetup& fine, const Lattice<P>* lattice)
      : fine_(fine),
        waves_(coarse_waves(fine)),
        influence_(coarse_influence(fine), lattice),
        charges_(product(waves_) + 1),  // an even count is summed in pairs
        potential_(product(waves_)) {}

  void plan(Stream& stream, const MeshPatch& window) {
    const AxisMatrices matrices = wave_analysis(fine_, window);
    from_window_.plan(stream, matrices);
    to_window_.plan(stream, transposed(matrices));
  }

  // The amplitudes are integers, so their sum over the ranks does not depend on the transport.
  void take_charges(Stream& stream, GridView<typename P::Int> window) {
    const auto scale = static_cast<Real>(units_per_charge() / fine_.charge_scale<P>());
    from_window_.apply(stream, window, RoundInto<Real>{{charges_.data(), waves_}, scale});
  }

  [[nodiscard]] std::span<std::int64_t> charges() { return {charges_.data(), charges_.size()}; }

  // All that does not need the window's potential yet.
  void solve(Stream& stream, const ScalarSums& sums) {
    const ConvolveWaves<P> convolve{{charges_.data(), waves_},
                                    static_cast<Real>(1 / units_per_charge()),
                                    influence_.adding_to(sums),
                                    {potential_.data(), waves_}};
    stream.for_each(product(convolve.octets()), convolve);
    to_window_.begin(stream, convolve.potential);
  }

  void add_potential(Stream& stream, GridView<Real> window) { to_window_.finish(stream, AddInto<Real>{window}); }

 private:
  // In a crystal all atoms may add to one wave. This leaves room for a billion.
  [[nodiscard]] double units_per_charge() const { return 0x1p31 / fine_.largest_charge; }

  MeshSetup fine_;
  Vec3i waves_;
  InfluenceTables<B> influence_;
  typename B::template Buffer<std::int64_t> charges_;
  typename B::template Buffer<Real> potential_;
  SeparableMap<B> from_window_, to_window_;
};

}  // namespace tessera
