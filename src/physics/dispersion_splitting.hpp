// How LJ-PME's potential is divided between the pair kernels and a mesh.
//
// The input defines it by Ewald's s(r) = (1 - g(beta r)) / r^6 beyond the cut-off. Within, the mesh may take any smooth
// function, since the pairs give it back. It takes the Taylor polynomial of s in r^2 about the cut-off. That is far
// flatter than s, so the mesh can be coarse, and the pair kernels need no exponential.
#pragma once

#include <array>
#include <vector>

#include "core/math.hpp"

namespace tessera {

// The degree of the force that the GPU's fast kernels have. The potential's is one more.
inline constexpr int kUsualDispersionDegree = 2;

// The integral of t^n exp(-x t) from 0 to 1, by a series whose terms do not cancel.
HOST_DEVICE inline double decay_moment(int n, double x) {
  double sum = 0;
  for (double term = 1.0 / ++n; term > 1e-17 * sum; term *= x / ++n) sum += term;
  return std::exp(-x) * sum;
}

// s(r), for beta r up to 20.
HOST_DEVICE inline double ewald_dispersion(double beta, double r2) {
  return square(beta * square(beta)) / 2 * decay_moment(2, square(beta) * r2);
}

struct DispersionSplitting {
  double beta = 1;
  double cutoff = 1;
  int degree = kUsualDispersionDegree;

  // Within the cut-off, in powers of r^2.
  [[nodiscard]] std::vector<double> potential() const;
};

// Fourier transforms, at x = k times the cut-off, each with its derivative by x.
class DispersionTransform {
 public:
  // Beyond this x, they are negligible.
  static constexpr double kRange = 250;

  explicit DispersionTransform(const DispersionSplitting& splitting);

  // Of the mesh's function, and of s.
  [[nodiscard]] std::array<double, 2> own(double x) const;
  [[nodiscard]] std::array<double, 2> ewald(double x) const;
  // One of those over the transform of 1/r.
  [[nodiscard]] std::array<double, 2> as_damping(std::array<double, 2> transform, double x) const;

 private:
  DispersionSplitting splitting_;
  std::vector<double> shells_;  // the integral of the polynomial less s, over each of some shells within the cut-off
};

}  // namespace tessera
