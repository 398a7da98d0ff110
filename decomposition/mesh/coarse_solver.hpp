#pragma once

#include <span>

#include "decomposition/mesh/wave_convolution.hpp"
#include "decomposition/phase_timer.hpp"
#include "decomposition/transfer_loop.hpp"

namespace tessera {

template <class Real, class Int>
struct RoundInto {
  SharedOut grid;
  Vec3i extent;
  Real scale;

  HOST_DEVICE void operator()(Vec3i point, Real value) const {
    grid.at<Int>(index_of(point, extent)) = round_to<Int>(scale * value);
  }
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

  CoarseSolver(const MeshSetup& fine, const Lattice<P>* lattice, int atoms)
      : fine_(fine),
        waves_(coarse_waves(fine)),
        influence_(coarse_influence(fine), lattice),
        is_narrow_(B::kOnGpu && fine.coarse_level.value().fits_32_bits),
        // In a crystal all atoms may add to one wave, each with up to the root of 8 times its charge.
        units_per_charge_((is_narrow_ ? 0x1p31 / (3.0 * atoms) : 0x1p31) / fine.largest_charge),
        charges_(product(waves_)),
        potential_(product(waves_)) {}

  void plan(Stream& stream, const MeshPatch& window) {
    const AxisMatrices matrices = wave_analysis(fine_, window);
    from_window_.plan(stream, matrices);
    to_window_.plan(stream, transposed(matrices));
  }

  // A step has these four.

  // The window's charges may change after this. Its kernels let the next claim their room before the pairs fill it.
  void take_charges(Stream& stream, GridView<typename P::Int> window) {
    from_window_.begin(stream, window, /*admits_next=*/true);
  }

  // The amplitudes are integers, so their sum over the ranks does not depend on the transport.
  [[nodiscard]] StagedSum sum_and_convolve(Stream& stream, const ScalarSums& sums, PhaseTimer<B>& timer) {
    return is_narrow_ ? stages<std::int32_t>(stream, sums, timer) : stages<std::int64_t>(stream, sums, timer);
  }

  void prepare_potential(Stream& stream) { to_window_.begin(stream, potential()); }

  template <class Sink>
  void give_potential(Stream& stream, Sink window) {
    to_window_.finish(stream, window);
  }

 private:
  [[nodiscard]] GridView<Real> potential() { return {potential_.data(), waves_}; }

  template <class Int>
  StagedSum stages(Stream& stream, const ScalarSums& sums, PhaseTimer<B>& timer) {
    const auto write = [this, &stream, &timer](const SharedOut& terms, const Signals& signals) {
      const auto scale = static_cast<Real>(units_per_charge_ / fine_.charge_scale<P>());
      const RoundInto<Real, Int> sink{terms, waves_, scale};
      timer.time(Phase::kPmeFft, stream, [&] { from_window_.finish(stream, sink, signals); });
    };
    const auto read = [this, &stream, &timer, sums](const SharedOut& totals, const Arrivals& arrivals) {
      const ConvolveWaves<P, Int> convolve{totals, static_cast<Real>(1 / units_per_charge_), influence_.adding_to(sums),
                                           potential()};
      timer.time(Phase::kPmeWait, stream,
                 [&] { for_each_in_transfer<B>(stream, product(convolve.octets()), convolve, arrivals, {}); });
    };
    return {std::span(reinterpret_cast<Int*>(charges_.data()), charges_.size()), write, read, {}};
  }

  MeshSetup fine_;
  Vec3i waves_;
  InfluenceTables<B> influence_;
  bool is_narrow_;
  double units_per_charge_;
  typename B::template Buffer<std::int64_t> charges_;
  typename B::template Buffer<Real> potential_;
  SeparableMap<B> from_window_, to_window_;
};

}  // namespace tessera
