#include "engine/integration/annealing.hpp"

#include <algorithm>
#include <cmath>

namespace tessera {

double bath_temperature(const HeatBath& bath, double time) {
  const std::vector<TemperaturePoint>& points = bath.annealing;
  if (points.empty()) return bath.temperature;
  if (bath.annealing_period > 0) time -= bath.annealing_period * std::floor(time / bath.annealing_period);
  const auto next = std::ranges::upper_bound(points, time, {}, &TemperaturePoint::time);
  if (next == points.begin()) return next->temperature;
  const TemperaturePoint& last = *std::prev(next);
  if (next == points.end()) return last.temperature;
  return std::lerp(last.temperature, next->temperature, (time - last.time) / (next->time - last.time));
}

}  // namespace tessera
