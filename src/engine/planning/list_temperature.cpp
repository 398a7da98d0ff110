#include "engine/planning/list_temperature.hpp"

#include <algorithm>
#include <numeric>

#include "engine/integration/degrees_of_freedom.hpp"
#include "engine/integration/initial_velocities.hpp"

namespace tessera {

double highest_temperature(const Inputs& inputs) {
  const std::vector<double> degrees = degrees_by_atom(inputs.system);
  double temperature = 2 * kinetic_energy(inputs.system, inputs.state.velocities) /
                       (kBoltzmann * std::accumulate(degrees.begin(), degrees.end(), 0.0));
  // Atoms that start at rest, or that no bath holds, warm up as their potential energy falls.
  constexpr double kRoomTemperature = 300;
  if (!inputs.parameters.thermostat) return std::max(temperature, kRoomTemperature);
  if (temperature == 0) temperature = kRoomTemperature;
  for (const HeatBath& bath : inputs.parameters.thermostat->baths) {
    if (bath.time_constant < 0) temperature = std::max(temperature, kRoomTemperature);
    temperature = std::max(temperature, bath.temperature);
    for (const TemperaturePoint& point : bath.annealing) temperature = std::max(temperature, point.temperature);
  }
  return temperature;
}

}  // namespace tessera
