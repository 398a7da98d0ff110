// Energies as functions of one length or angle.
#pragma once

#include "core/math.hpp"
#include "model/system.hpp"

namespace tessera {

template <class Real>
struct Sample {
  Real energy;
  Real slope;
};

template <class Real>
struct Spring {
  Real rest;
  Real stiffness;

  explicit Spring(const Harmonic& harmonic)
      : rest(static_cast<Real>(harmonic.rest)), stiffness(static_cast<Real>(harmonic.stiffness)) {}

  [[nodiscard]] HOST_DEVICE Real centre() const { return rest; }
  HOST_DEVICE Sample<Real> operator()(Real x) const {
    return {stiffness * square(x - rest) / 2, stiffness * (x - rest)};
  }
};

// GROMOS's bond.
template <class Real>
struct QuarticSpring : Spring<Real> {
  using Spring<Real>::Spring;

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    const Real excess = (x - this->rest) * (x + this->rest);
    return {this->stiffness * square(excess) / 4, this->stiffness * excess * x};
  }
};

// GROMOS's angle.
template <class Real>
struct CosineSpring : Spring<Real> {
  explicit CosineSpring(const Harmonic& harmonic) : Spring<Real>({std::cos(harmonic.rest), harmonic.stiffness}) {}

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    const Sample<Real> in_cosine = Spring<Real>::operator()(std::cos(x));
    return {in_cosine.energy, -std::sin(x) * in_cosine.slope};
  }
};

template <class Real>
struct Well {
  Real outer_low, low, high, outer_high;
  Real low_stiffness, high_stiffness;

  HOST_DEVICE explicit Well(const FlatWell& well)
      : outer_low(static_cast<Real>(well.outer_low)),
        low(static_cast<Real>(well.low)),
        high(static_cast<Real>(well.high)),
        outer_high(static_cast<Real>(well.outer_high)),
        low_stiffness(static_cast<Real>(well.low_stiffness)),
        high_stiffness(static_cast<Real>(well.high_stiffness)) {}

  [[nodiscard]] HOST_DEVICE Real centre() const { return (low + high) / 2; }

  HOST_DEVICE Sample<Real> operator()(Real x) const {
    const Real inner = std::fmin(std::fmax(x, low), high);
    const Real outer = std::fmin(std::fmax(x, outer_low), outer_high);
    const Real slope = (x < low ? low_stiffness : high_stiffness) * (outer - inner);
    return {slope * ((outer - inner) / 2 + (x - outer)), slope};
  }
};

}  // namespace tessera
