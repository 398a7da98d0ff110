#pragma once

#include <array>

#include "core/random.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

// The frictions of a Nose-Hoover chain after the first, per coupling period.
using ChainFrictions = std::array<double, kMaxChainLength - 1>;

// Martyna, Klein and Tuckerman (1992), with the coupling period as the unit of time.
struct NoseHooverChain {
  int length;
  double degrees_of_freedom;
  double frequency2;
  double& first;
  ChainFrictions& rest;

  // The factor for the velocities over one period. `heat` is their kinetic energy over its target.
  [[nodiscard]] HOST_DEVICE double advance(double heat) const {
    // Far from equilibrium the later links of a large group move fast, and the period is cut finer.
    constexpr double kMostSlices = 2000;
    double rate = std::sqrt(degrees_of_freedom) * (std::abs(first) + frequency2 * std::abs(heat - 1));
    for (int link = 1; link < length; ++link) rate = std::fmax(rate, std::abs(friction(link)));
    const int slices = static_cast<int>(std::fmin(std::fmax(std::ceil(rate), 2.0), kMostSlices));

    double factor = 1;
    for (int slice = 0; slice < slices; ++slice) {
      for (int link = length - 1; link >= 0; --link) kick(link, heat * square(factor), 0.5 / slices);
      factor *= std::exp(-first / slices);
      for (int link = 0; link < length; ++link) kick(link, heat * square(factor), 0.5 / slices);
    }
    return factor;
  }

 private:
  [[nodiscard]] HOST_DEVICE double& friction(int link) const { return link == 0 ? first : rest[link - 1]; }

  HOST_DEVICE void kick(int link, double heat, double time) const {
    const double push = link == 0 ? frequency2 * (heat - 1)
                                  : (link == 1 ? degrees_of_freedom : 1) * square(friction(link - 1)) - frequency2;
    const double damping = link + 1 < length ? std::exp(-time / 2 * friction(link + 1)) : 1;
    friction(link) = (friction(link) * damping + time * push) * damping;
  }
};

// One group's coupling to its bath.
struct BathCoupling {
  Thermostat kind;
  double degrees_of_freedom;
  double strength;  // the coupling period over the time constant
  int chain_length;

  // The factor for the velocities of a group that has this kinetic energy. Only Nose-Hoover has a friction, which is
  // per coupling period.
  [[nodiscard]] HOST_DEVICE double scale(double kinetic, double temperature, double& friction, ChainFrictions& chain,
                                         RandomStream random) const {
    if (kinetic <= 0 || degrees_of_freedom <= 0) return 1;
    const double target_ratio = degrees_of_freedom * kBoltzmann * temperature / (2 * kinetic);
    if (kind == Thermostat::kNoseHoover) {
      if (temperature <= 0) return 1;
      if (chain_length > 1) {
        return NoseHooverChain{chain_length, degrees_of_freedom, square(2 * kPi * strength), friction, chain}.advance(
            1 / target_ratio);
      }
      // Half a kick on either side of the scaling keeps the impulse reversible, however long the period.
      const double half_kick = 2 * square(kPi * strength);
      friction += half_kick * (1 / target_ratio - 1);
      const double factor = std::exp(-friction);
      friction += half_kick * (square(factor) / target_ratio - 1);
      return factor;
    }
    if (kind == Thermostat::kWeakCoupling) {
      // The bounds keep a cold start from being scaled up in one blow.
      return std::fmin(std::fmax(std::sqrt(1 + std::fmin(strength, 1.0) * (target_ratio - 1)), 0.8), 1.25);
    }
    // Bussi, Donadio and Parrinello (2007).
    const double memory = std::exp(-strength);
    const double noise = (1 - memory) * target_ratio / degrees_of_freedom;
    const double along_velocity = std::sqrt(memory) + std::sqrt(noise) * random.normal();
    return std::sqrt(square(along_velocity) + noise * random.chi_squared(degrees_of_freedom - 1));
  }
};

// The exact effect of Langevin's friction and noise over one step.
template <class Real>
struct LangevinKick {
  Real loss;
  Real noise;  // for unit mass

  LangevinKick() = default;
  LangevinKick(double strength, double temperature)
      : loss(static_cast<Real>(-std::expm1(-strength))),
        noise(static_cast<Real>(std::sqrt(-std::expm1(-2 * strength) * kBoltzmann * temperature))) {}

  // One atom's kick, which can be drawn before its velocity is known.
  struct Drawn {
    Real loss;
    Real noise;
    Vec3<Real> deviates;

    [[nodiscard]] HOST_DEVICE Vec3<Real> change(Vec3<Real> velocity) const {
      return mad(noise, deviates, -loss * velocity);
    }
  };

  [[nodiscard]] HOST_DEVICE Drawn draw(Real mass, RandomStream random) const {
    return {loss, noise * inverse_sqrt(mass), random.normal_vector().as<Real>()};
  }
};

}  // namespace tessera
