// The energy of a bonded term whose parameters are mixed from two end states.
#pragma once

#include "core/math.hpp"
#include "model/perturbation.hpp"

namespace tessera {

// A number with its derivatives by the coordinate and by lambda, so that each profile needs only its energy.
template <class Real>
struct Dual {
  Real value;
  Real by_x = 0;
  Real by_lambda = 0;

  // A function of it, from that function's value and derivative.
  [[nodiscard]] HOST_DEVICE Dual chain(Real result, Real slope) const {
    return {result, slope * by_x, slope * by_lambda};
  }
  [[nodiscard]] HOST_DEVICE Dual cos() const { return chain(std::cos(value), -std::sin(value)); }
  [[nodiscard]] HOST_DEVICE Dual exp() const { return chain(std::exp(value), std::exp(value)); }

  HOST_DEVICE Dual operator+(Dual b) const { return {value + b.value, by_x + b.by_x, by_lambda + b.by_lambda}; }
  HOST_DEVICE Dual operator-(Dual b) const { return {value - b.value, by_x - b.by_x, by_lambda - b.by_lambda}; }
  HOST_DEVICE Dual operator*(Real factor) const { return chain(factor * value, factor); }
  HOST_DEVICE Dual operator*(Dual b) const {
    return {value * b.value, by_x * b.value + value * b.by_x, by_lambda * b.value + value * b.by_lambda};
  }
};

template <class Real>
class MixedProfile {
 public:
  explicit MixedProfile(const PerturbedTerm& term) : shape_(term.profile) {
    for (int i = 0; i < 4; ++i) {
      starts_[i] = static_cast<Real>(term.parameters[0][i]);
      changes_[i] = static_cast<Real>(term.parameters[1][i] - term.parameters[0][i]);
    }
  }

  // `coordinate` is one of physics/internal_coordinates.hpp.
  template <class Coordinate>
  HOST_DEVICE Dual<Real> operator()(const Coordinate& coordinate, Real lambda) const {
    const auto mixed = [&](int i) { return Number{mad(lambda, changes_[i], starts_[i]), 0, changes_[i]}; };
    const Number a = mixed(0);
    const Number b = mixed(1);
    const Real centre = shape_ == Shape::kFlatWell ? (a.value + b.value) / 2 : a.value;
    return energy({coordinate.value_near(centre), 1, 0}, a, b, mixed(2), mixed(3));
  }

 private:
  using Shape = PerturbedTerm::Profile;
  using Number = Dual<Real>;

  [[nodiscard]] HOST_DEVICE Number energy(Number x, Number a, Number b, Number c, Number d) const {
    constexpr Real kHalf = 0.5;
    const Number one{1};
    switch (shape_) {
      case Shape::kHarmonic:
        return b * square(x - a) * kHalf;
      case Shape::kQuartic:
        return b * square((x * x - a) * kHalf);
      case Shape::kInCosine:
        return b * square(x.cos() - a) * kHalf;
      case Shape::kPeriodic:
        return b * (one + (c * x - a).cos());
      case Shape::kCosinePower:
        for (int power = static_cast<int>(c.value); power > 0; --power) b = b * x.cos() * Real{-1};
        return b;
      case Shape::kMorse:
        return b * square(one - (c * (a - x)).exp());
      case Shape::kFlatWell:
        break;
    }
    if (x.value < a.value) return d * square(x - a) * kHalf;
    if (x.value <= b.value) return {0};
    return x.value <= c.value ? d * square(x - b) * kHalf : d * (c - b) * ((c - b) * kHalf + (x - c));
  }

  Shape shape_;
  std::array<Real, 4> starts_;
  std::array<Real, 4> changes_;
};

}  // namespace tessera
