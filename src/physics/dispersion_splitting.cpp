#include "physics/dispersion_splitting.hpp"

namespace tessera {
namespace {

// The integrand is even at the centre and flat at the cut-off, so the midpoint rule has a high order.
constexpr int kShells = 256;

}  // namespace

std::vector<double> DispersionSplitting::potential() const {
  const int last = degree + 1;
  std::vector<double> coefficients;
  double factor = std::pow(beta, 6) / 2;
  for (int power = 0; power <= last; ++power) {
    coefficients.push_back(factor * decay_moment(power + 2, square(beta * cutoff)));
    factor *= -square(beta) / (power + 1);
  }
  // From powers of r^2 - cutoff^2.
  for (int done = 0; done < last; ++done) {
    for (int power = last - 1; power >= done; --power) coefficients[power] -= square(cutoff) * coefficients[power + 1];
  }
  return coefficients;
}

DispersionTransform::DispersionTransform(const DispersionSplitting& splitting) : splitting_(splitting) {
  const std::vector<double> polynomial = splitting.potential();
  const double width = splitting.cutoff / kShells;
  for (int shell = 0; shell < kShells; ++shell) {
    const double r2 = square((shell + 0.5) * width);
    double value = 0;
    for (auto coefficient = polynomial.rbegin(); coefficient != polynomial.rend(); ++coefficient)
      value = value * r2 + *coefficient;
    shells_.push_back(4 * kPi * r2 * width * (value - ewald_dispersion(splitting.beta, r2)));
  }
}

std::array<double, 2> DispersionTransform::own(double x) const {
  std::array<double, 2> sum = ewald(x);
  for (int shell = 0; shell < kShells; ++shell) {
    const double phase = x * (shell + 0.5) / kShells;
    const double sinc = x > 0 ? std::sin(phase) / phase : 1;
    sum[0] += shells_[shell] * sinc;
    if (x > 0) sum[1] += shells_[shell] * (std::cos(phase) - sinc) / x;
  }
  return sum;
}

// Essmann et al. (1995).
std::array<double, 2> DispersionTransform::ewald(double x) const {
  const double per_x = 1 / (2 * splitting_.beta * splitting_.cutoff);
  const double b = per_x * x;
  const double gaussian = std::exp(-b * b);
  const double tail = std::sqrt(kPi) * b * std::erfc(b) - gaussian;
  const double at_zero = std::pow(kPi, 1.5) * std::pow(splitting_.beta, 3) / 3;
  return {at_zero * (gaussian + 2 * b * b * tail), at_zero * 6 * b * tail * per_x};
}

std::array<double, 2> DispersionTransform::as_damping(std::array<double, 2> transform, double x) const {
  const double factor = x / (4 * kPi * square(splitting_.cutoff));
  return {factor * x * transform[0], factor * (2 * transform[0] + x * transform[1])};
}

}  // namespace tessera
