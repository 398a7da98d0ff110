// Further energies as functions of one length or angle.
#pragma once

#include <limits>

#include "physics/profiles.hpp"

namespace tessera {

// None of these depends on the period that an angle is taken in.
template <class Real>
struct Uncentred {
  [[nodiscard]] HOST_DEVICE static Real centre() { return 0; }
};

template <class Real>
struct MorseWell : Uncentred<Real> {
  Real rest, depth, steepness;

  explicit MorseWell(const Morse& bond)
      : rest(static_cast<Real>(bond.rest)),
        depth(static_cast<Real>(bond.depth)),
        steepness(static_cast<Real>(bond.steepness)) {}

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    const Real opening = -std::expm1(steepness * (rest - x));
    return {depth * square(opening), 2 * depth * steepness * opening * (1 - opening)};
  }
};

template <class Real>
struct Polynomial : Uncentred<Real> {
  static constexpr int kDegree = 4;

  Real rest;
  std::array<Real, kDegree + 1> coefficients{};

  explicit Polynomial(const PowerSeries& series) : rest(static_cast<Real>(series.rest)) {
    for (int n = 0; n <= kDegree; ++n) coefficients[n] = static_cast<Real>(series.coefficients[n]);
  }

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    Sample<Real> sum{coefficients[kDegree], 0};
    UNROLL for (int n = kDegree - 1; n >= 0; --n)
        sum = {mad(sum.energy, x - rest, coefficients[n]), mad(sum.slope, x - rest, sum.energy)};
    return sum;
  }
};

// The finitely extensible spring, whose `rest` is its greatest length. Beyond that it has no value, which is a fault.
template <class Real>
struct FeneSpring : Spring<Real> {
  using Spring<Real>::Spring;

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    const Real used = x < this->rest ? square(x / this->rest) : std::numeric_limits<Real>::quiet_NaN();
    return {-this->stiffness * square(this->rest) * std::log1p(-used) / 2, this->stiffness * x / (1 - used)};
  }
};

// It keeps an angle from becoming straight (Bulacu et al. 2013).
template <class Real>
struct RestrictedSpring : Uncentred<Real> {
  Real rest_cosine, stiffness;

  explicit RestrictedSpring(const Harmonic& harmonic)
      : rest_cosine(static_cast<Real>(std::cos(harmonic.rest))), stiffness(static_cast<Real>(harmonic.stiffness)) {}

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    const Real cosine = std::cos(x);
    const Real inverse_sine = 1 / std::sin(x);
    const Real excess = (cosine - rest_cosine) * inverse_sine;
    return {stiffness * square(excess) / 2, stiffness * excess * (cosine * rest_cosine - 1) * square(inverse_sine)};
  }
};

template <class Real>
struct Wave : Uncentred<Real> {
  Real phase, amplitude, multiplicity;

  explicit Wave(const Cosine& cosine)
      : phase(static_cast<Real>(cosine.phase)),
        amplitude(static_cast<Real>(cosine.amplitude)),
        multiplicity(static_cast<Real>(cosine.multiplicity)) {}

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    const Real angle = multiplicity * x - phase;
    return {amplitude * (1 + std::cos(angle)), -amplitude * multiplicity * std::sin(angle)};
  }
};

}  // namespace tessera
