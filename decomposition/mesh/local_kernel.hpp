#pragma once

#include "decomposition/mesh/separable_map.hpp"

namespace tessera {

template <class Real>
struct CrossSpectrum {
  GridView<const Complex<Real>> a, b;

  HOST_DEVICE Real operator[](Vec3i m) const { return pair_weight(m, a[m], b[m]); }
};

template <class P>
struct AddSampleEnergy {
  Influence<P> influence;

  HOST_DEVICE void operator()(Vec3i m, typename P::Real weight) const {
    static_cast<void>(influence.at(m, weight, index_of(m, influence.points())));
  }
};

// The spectrum of a two-level mesh's local kernel, on a block of one size. It is linear in a few samples of the
// influence function, so it follows the box cheaply, and the virial is that of the samples.
template <class B>
class LocalKernel {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  LocalKernel(Stream& stream, const InfluenceTables<B>& influence, Vec3i mesh_points, Vec3i block)
      : influence_(influence),
        block_(block),
        sample_points_(influence.adding_to({}).points()),
        samples_(product(sample_points_)),
        spectrum_(product(half_spectrum(block))),
        changed_(1) {
    const AxisMatrices interpolation = spectrum_interpolation(mesh_points, sample_points_, block);
    to_block_.plan(stream, interpolation);
    to_samples_.plan(stream, transposed(interpolation));
  }

  // Only the samples cost time while the lattice stays as it is.
  void follow_box(Stream& stream) {
    const Influence<P> influence = influence_.adding_to({});
    Real* samples = samples_.data();
    int* changed = changed_.data();
    stream.zero(changed, 1);
    stream.for_each(product(sample_points_), [=] HOST_DEVICE(int i) {
      const Real sample = influence.at(point_at(i, influence.points()), 0, i);
      if (sample != samples[i]) set_flag(*changed);
      samples[i] = sample;
    });
    to_block_.apply(stream, GridView<Real>{samples, sample_points_},
                    StoreIn<Real>{{spectrum_.data(), half_spectrum(block_)}}, changed);
  }

  [[nodiscard]] StoredInfluence<Real> influence() const { return {spectrum_.data(), SpectrumColumns::all_of(block_)}; }

  // Adds half the energy between the charges with these two half spectra, and its virial.
  void add_energy(Stream& stream, const Complex<Real>* a, const Complex<Real>* b, const ScalarSums& sums) {
    const Vec3i extent = half_spectrum(block_);
    to_samples_.apply(stream, CrossSpectrum<Real>{{a, extent}, {b, extent}},
                      AddSampleEnergy<P>{influence_.adding_to(sums)});
  }

 private:
  const InfluenceTables<B>& influence_;
  Vec3i block_;
  Vec3i sample_points_;
  typename B::template Buffer<Real> samples_, spectrum_;
  typename B::template Buffer<int> changed_;
  SeparableMap<B> to_block_, to_samples_;
};

}  // namespace tessera
