#pragma once

#include <cmath>

#include "tessera/plugin.hpp"

// A function of two angles at the start of a plugin's state. Point (i, j) is at i * kPoints + j, and has the angles
// -pi + i * kSpacing and -pi + j * kSpacing. Cubic splines join the points, so the force is the energy's exact slope.
struct BiasGrid {
  static constexpr int kPoints = 128;
  static constexpr int kSize = kPoints * kPoints;
  static constexpr double kPi = 3.14159265358979323846;
  static constexpr double kSpacing = 2 * kPi / kPoints;

  double energy = 0;
  double slopes[2] = {0, 0};

  TESSERA_ANYWHERE BiasGrid(const tessera::plugin::Context& system, double phi, double psi) {
    const Stencil across(phi);
    const Stencil along(psi);
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        const double value = system.state((across.first + i) % kPoints * kPoints + (along.first + j) % kPoints);
        energy += across.weights[i] * along.weights[j] * value;
        slopes[0] += across.slopes[i] * along.weights[j] * value / kSpacing;
        slopes[1] += across.weights[i] * along.slopes[j] * value / kSpacing;
      }
    }
  }

  // From an angle to a point, the short way round.
  TESSERA_ANYWHERE static double distance(double angle, int point) {
    return std::remainder(point * kSpacing - kPi - angle, 2 * kPi);
  }

 private:
  // Catmull and Rom's weights of the four points around an angle.
  struct Stencil {
    int first;
    double weights[4];
    double slopes[4];

    TESSERA_ANYWHERE explicit Stencil(double angle) {
      const double place = (angle + kPi) / kSpacing;
      const double t = place - std::floor(place);
      first = place >= 0 ? static_cast<int>(place) + kPoints - 1 : 0;  // within the grid even for a NaN
      weights[0] = t * (t * (2 - t) - 1) / 2;
      weights[1] = (t * t * (3 * t - 5) + 2) / 2;
      weights[2] = t * (t * (4 - 3 * t) + 1) / 2;
      weights[3] = t * t * (t - 1) / 2;
      slopes[0] = (t * (4 - 3 * t) - 1) / 2;
      slopes[1] = t * (9 * t - 10) / 2;
      slopes[2] = (t * (8 - 9 * t) + 1) / 2;
      slopes[3] = t * (3 * t - 2) / 2;
    }
  };
};
