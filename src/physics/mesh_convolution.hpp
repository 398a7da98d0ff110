#pragma once

#include <vector>

#include "physics/hermite.hpp"
#include "physics/mesh.hpp"

namespace tessera {

// The transform of a spline, at a wave number of `turns` per grid step.
double spline_transform(int order, double turns);

// What best undoes the smoothing by spreading and gathering along one axis (Hockney and Eastwood).
double spline_deconvolution(int order, double turns);

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imaginary;
};

// The damping is tabulated with its slope, at this many nodes per unit of k times the cut-off.
inline constexpr int kDampingNodesPerUnit = 32;

// The deconvolution at each wave number along x, y and z, followed by the damping.
template <class Real>
std::vector<Real> convolution_tables(const MeshSetup& setup);

// Turns one Fourier component of the charge into that of the potential.
template <class P>
class Influence {
 public:
  using Real = typename P::Real;

  Influence(const MeshSetup& setup, const Real* tables, std::size_t table_size, const Lattice<P>* lattice,
            ScalarSums sums)
      : lattice_(lattice),
        deconvolution_(tables),
        damping_(tables + setup.points.x + setup.points.y + setup.points.z),
        last_node_(static_cast<int>(tables + table_size - damping_) / 2 - 1),
        sums_(sums),
        points_(setup.points),
        nodes_per_wave_number_(static_cast<Real>(kDampingNodesPerUnit * setup.splitting.cutoff)),
        prefactor_(static_cast<Real>(4 * kPi * setup.coulomb_constant)) {}

  // m is the component's index along each axis.
  [[nodiscard]] HOST_DEVICE Complex<Real> apply(Vec3i m, Complex<Real> charge, int work_item) const {
    const auto frequency = [&](int axis) { return 2 * m[axis] > points_[axis] ? m[axis] - points_[axis] : m[axis]; };
    const Vec3<Real> k = Real(2 * kPi) * lattice_->gradient(Vec3i{frequency(0), frequency(1), frequency(2)}.as<Real>());
    const Real k2 = norm2(k);
    const Real inverse_k = k2 > 0 ? inverse_sqrt(k2) : 0;
    const Real undamped = prefactor_ * lattice_->inverse_volume() * square(inverse_k) * deconvolution_[m.x] *
                          deconvolution_[points_.x + m.y] * deconvolution_[points_.x + points_.y + m.z];

    const Real x = k2 * inverse_k * nodes_per_wave_number_;
    const Hermite<Real> hermite(x);
    Real influence = 0;
    Real slope = 0;  // k times the derivative by k, of the damping's factor alone
    if (hermite.node < last_node_) {
      UNROLL for (int i = 0; i < 4; ++i) {
        influence = mad(undamped * damping_[2 * hermite.node + i], hermite.weights[i], influence);
        slope = mad(undamped * damping_[2 * hermite.node + i], x * hermite.slopes[i], slope);
      }
    }

    if (sums_) {
      // Outside the plane m.z = 0, each stored component also stands for its conjugate.
      const Real weight = (m.z == 0 ? Real{0.5} : Real{1}) * (square(charge.real) + square(charge.imaginary));
      const Real energy = weight * influence;
      Virial<Real> virial{Real{-0.5} * Vec3<Real>{energy, energy, energy}, {}};
      virial.add(k, ((weight * slope - 2 * energy) * square(inverse_k)) * k);
      sums_.add(quantity::energy(EnergyTerm::kCoulomb), energy, work_item);
      add_virial(sums_, virial, work_item);
    }
    return {influence * charge.real, influence * charge.imaginary};
  }

  [[nodiscard]] HOST_DEVICE Vec3i points() const { return points_; }

 private:
  const Lattice<P>* lattice_;
  const Real* deconvolution_;
  const Real* damping_;
  int last_node_;
  ScalarSums sums_;
  Vec3i points_;
  Real nodes_per_wave_number_;
  Real prefactor_;
};

// The loop body over some columns along x of a real grid's half spectrum, which are stored side by side.
template <class P>
struct Convolve {
  Complex<typename P::Real>* spectrum;
  Influence<P> influence;
  int first_column;
  int columns;

  HOST_DEVICE void operator()(int index) const {
    const int row_length = influence.points().z / 2 + 1;
    const int column = first_column + index % columns;
    spectrum[index] =
        influence.apply({index / columns, column / row_length, column % row_length}, spectrum[index], index);
  }
};

}  // namespace tessera
