#pragma once

#include <array>
#include <numeric>
#include <vector>

#include "model/quantities.hpp"

namespace tessera {

// What a step sums over the system.
struct Observables {
  std::array<double, kEnergyTermCount> energies{};
  Virial<double> virial;         // in dynamics, with the constraints'
  double kinetic = 0;            // the mean of the half steps before and after
  double coupling_work = 0;      // what thermostat, barostat and motion removal have added since the start
  double volume = 0;             // zero in vacuum
  std::vector<double> reported;  // the quantities of the inputs' Report

  [[nodiscard]] double& energy(EnergyTerm term) { return energies[quantity::energy(term)]; }
  [[nodiscard]] double energy(EnergyTerm term) const { return energies[quantity::energy(term)]; }
  [[nodiscard]] double potential() const { return std::accumulate(energies.begin(), energies.end(), 0.0); }
};

}  // namespace tessera
