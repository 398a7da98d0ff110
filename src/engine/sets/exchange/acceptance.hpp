// The Metropolis rule for two states that swap their configurations.
#pragma once

#include "core/units.hpp"

namespace tessera {

// A state, and the configuration that it holds.
struct Candidate {
  double temperature = 0;
  double pressure = 0;  // 0 without a barostat
  double volume = 0;
  double potential = 0;
  double foreign_potential = 0;  // of the same configuration, in the other state
  double kinetic_change = 0;     // with the other state's masses
};

// The swap is accepted with the probability min(1, exp(-cost)). Velocities are scaled to their new temperature, so the
// kinetic energy drops out, but for a change of masses.
inline double swap_cost(const Candidate& a, const Candidate& b) {
  const auto change = [](const Candidate& host, const Candidate& guest) {
    const double work = host.pressure * (guest.volume - host.volume) / kBarPerEnergyDensity;
    return (guest.foreign_potential - host.potential + work + host.kinetic_change) / (kBoltzmann * host.temperature);
  };
  return change(a, b) + change(b, a);
}

}  // namespace tessera
