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

// Half the energy between two charges' components in a half spectrum, over the influence. Outside the plane m.z = 0,
// each stored component also stands for its conjugate.
template <class Real>
HOST_DEVICE Real pair_weight(Vec3i m, Complex<Real> a, Complex<Real> b) {
  return (m.z == 0 ? Real{0.5} : Real{1}) * (a.real * b.real + a.imaginary * b.imaginary);
}

// The damping is tabulated with its slope, at this many nodes per unit of k times the cut-off.
inline constexpr int kDampingNodesPerUnit = 32;

// An influence function, as far as it does not depend on the box.
struct InfluenceSetup {
  Vec3i points;
  Vec3d waves_per_step{1, 1, 1};  // across the box, from one component to the next
  double cutoff = 1;
  double coulomb_constant = 0;
  double integral = 0;  // of the potential over space, which stands in for 4 pi / k^2 at k = 0
  // The deconvolution at each wave number along x, y and z, followed by the damping.
  std::vector<double> tables;
  // What the damping and the integral would be with Ewald's splitting.
  std::vector<double> ewald_damping{};
  double ewald_integral = 0;
  bool is_dispersion = false;  // its energies then count as Lennard-Jones
};

// Of a mesh that takes all of the smooth part.
InfluenceSetup influence_of(const MeshSetup& mesh);

// Turns one Fourier component of the charge into that of the potential.
template <class P>
class Influence {
 public:
  using Real = typename P::Real;

  // `tables` are those of the set-up and then its Ewald damping, in the backend's memory.
  Influence(const InfluenceSetup& setup, const Real* tables, const Lattice<P>* lattice, ScalarSums sums)
      : lattice_(lattice),
        deconvolution_(tables),
        damping_(tables + setup.points.x + setup.points.y + setup.points.z),
        ewald_damping_(tables + setup.tables.size()),
        last_node_(static_cast<int>(tables + setup.tables.size() - damping_) / 2 - 1),
        sums_(sums),
        points_(setup.points),
        waves_per_step_(setup.waves_per_step.as<Real>()),
        nodes_per_wave_number_(static_cast<Real>(kDampingNodesPerUnit * setup.cutoff)),
        prefactor_(static_cast<Real>(4 * kPi * setup.coulomb_constant)),
        at_zero_(static_cast<Real>(setup.coulomb_constant * setup.integral)),
        ewald_at_zero_(static_cast<Real>(setup.coulomb_constant * setup.ewald_integral)),
        is_dispersion_(setup.is_dispersion) {}

  // m is the component's index along each axis.
  [[nodiscard]] HOST_DEVICE Complex<Real> apply(Vec3i m, Complex<Real> charge, int work_item) const {
    const Real influence = at(m, pair_weight(m, charge, charge), work_item);
    return {influence * charge.real, influence * charge.imaginary};
  }

  // Also adds to the sums the energy that is `weight` times the value, and its virial.
  [[nodiscard]] HOST_DEVICE Real at(Vec3i m, Real weight, int work_item) const {
    const auto frequency = [&](int axis) { return 2 * m[axis] > points_[axis] ? m[axis] - points_[axis] : m[axis]; };
    const Vec3<Real> waves = scaled(Vec3i{frequency(0), frequency(1), frequency(2)}.as<Real>(), waves_per_step_);
    const Vec3<Real> k = Real(2 * kPi) * lattice_->gradient(waves);
    const Real k2 = norm2(k);
    const Real inverse_k = k2 > 0 ? inverse_sqrt(k2) : 0;
    const Real undamped = prefactor_ * lattice_->inverse_volume() * square(inverse_k) * deconvolution_[m.x] *
                          deconvolution_[points_.x + m.y] * deconvolution_[points_.x + points_.y + m.z];

    const Real x = k2 * inverse_k * nodes_per_wave_number_;
    const Hermite<Real> hermite(x);
    Real influence = k2 > 0 ? 0 : at_zero_ * lattice_->inverse_volume();
    Real slope = 0;  // k times the derivative by k, of the damping's factor alone
    if (hermite.node < last_node_) {
      UNROLL for (int i = 0; i < 4; ++i) {
        influence = mad(undamped * damping_[2 * hermite.node + i], hermite.weights[i], influence);
        slope = mad(undamped * damping_[2 * hermite.node + i], x * hermite.slopes[i], slope);
      }
    }

    if (sums_) {
      const Real energy = weight * influence;
      Virial<Real> virial{Real{-0.5} * Vec3<Real>{energy, energy, energy}, {}};
      virial.add(k, ((weight * slope - 2 * energy) * square(inverse_k)) * k);
      sums_.add(quantity::energy(is_dispersion_ ? EnergyTerm::kLj : EnergyTerm::kCoulomb), energy, work_item);
      add_virial(sums_, virial, work_item);

      Real ewald = k2 > 0 ? 0 : ewald_at_zero_ * lattice_->inverse_volume();
      if (hermite.node < last_node_) {
        UNROLL for (int i = 0; i < 4; ++i) ewald =
            mad(undamped * ewald_damping_[2 * hermite.node + i], hermite.weights[i], ewald);
      }
      sums_.add(is_dispersion_ ? quantity::kLjReciprocal : quantity::kReciprocal, weight * ewald, work_item);
    }
    return influence;
  }

  [[nodiscard]] HOST_DEVICE Vec3i points() const { return points_; }

 private:
  const Lattice<P>* lattice_;
  const Real* deconvolution_;
  const Real* damping_;
  const Real* ewald_damping_;
  int last_node_;
  ScalarSums sums_;
  Vec3i points_;
  Vec3<Real> waves_per_step_;
  Real nodes_per_wave_number_;
  Real prefactor_;
  Real at_zero_;
  Real ewald_at_zero_;
  bool is_dispersion_;
};

// Keeps an influence function's tables on a backend.
template <class B>
class InfluenceTables {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;

  InfluenceTables(InfluenceSetup setup, const Lattice<P>* lattice)
      : setup_(std::move(setup)), lattice_(lattice), tables_(joined_tables(setup_)) {}

  [[nodiscard]] Influence<P> adding_to(const ScalarSums& sums) const {
    return {setup_, tables_.data(), lattice_, sums};
  }

 private:
  static std::vector<Real> joined_tables(const InfluenceSetup& setup) {
    std::vector<Real> tables(setup.tables.begin(), setup.tables.end());
    tables.insert(tables.end(), setup.ewald_damping.begin(), setup.ewald_damping.end());
    return tables;
  }

  InfluenceSetup setup_;
  const Lattice<P>* lattice_;
  typename B::template Buffer<Real> tables_;
};

// Some consecutive columns along x of a real grid's half spectrum, stored side by side.
struct SpectrumColumns {
  int first;
  int count;
  int row_length;

  static SpectrumColumns all_of(Vec3i points) {
    const Vec3i extent = half_spectrum(points);
    return {0, extent.y * extent.z, extent.z};
  }

  [[nodiscard]] HOST_DEVICE Vec3i component(int index) const {
    const int column = first + index % count;
    return {index / count, column / row_length, column % row_length};
  }
  [[nodiscard]] HOST_DEVICE int index(Vec3i m) const { return m.x * count + (m.y * row_length + m.z - first); }
};

// An influence function with a stored value for each component of some columns. It sums nothing.
template <class Value>
struct StoredInfluence {
  using Real = Value;

  const Real* values;
  SpectrumColumns columns;

  [[nodiscard]] HOST_DEVICE Complex<Real> apply(Vec3i m, Complex<Real> charge, int /*work_item*/) const {
    const Real influence = values[columns.index(m)];
    return {influence * charge.real, influence * charge.imaginary};
  }
};

// The loop body over the components of some columns.
template <class Function>
struct Convolve {
  Complex<typename Function::Real>* spectrum;
  Function influence;
  SpectrumColumns columns;

  HOST_DEVICE void operator()(int index) const {
    spectrum[index] = influence.apply(columns.component(index), spectrum[index], index);
  }
};

}  // namespace tessera
