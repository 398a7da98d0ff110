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
  if (!inputs.parameters.thermostat) {
    // Without a bath, a cold start warms up as its potential energy falls.
    constexpr double kRoomTemperature = 300;
    return std::max(temperature, kRoomTemperature);
  }
  for (const HeatBath& bath : inputs.parameters.thermostat->baths) {
    temperature = std::max(temperature, bath.temperature);
    for (const TemperaturePoint& point : bath.annealing) temperature = std::max(temperature, point.temperature);
  }
  return temperature;
}

}  // namespace tessera
