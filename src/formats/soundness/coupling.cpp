#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "formats/soundness/soundness.hpp"

namespace tessera {
namespace {

constexpr double kRoundingAllowance = 1e-3;
// Twice, less a margin, as in grompp.
constexpr double kLeastRatioOfPeriods = 1.9;

// The readers shorten the intervals, so only the time step is left to be too long.
void check_steps(std::string_view name, double time_constant, int steps, double time_step, const Location& where,
                 Messages& messages) {
  if (time_constant / time_step + kRoundingAllowance >= steps) return;
  messages.object(Check::kCoupling, where,
                  fmt::format("the {}'s time constant of {} ps is under {} steps; make it at least {:g}", name,
                              time_constant, steps, steps * time_step));
}

void check_resonance(const ThermostatParameters& thermostat, const BarostatParameters& barostat, const Location& where,
                     Messages& messages) {
  if (thermostat.kind != Thermostat::kNoseHoover || barostat.kind != Barostat::kParrinelloRahman) return;
  const double period = std::ranges::max(thermostat.baths, {}, &HeatBath::time_constant).time_constant;
  if (barostat.time_constant >= kLeastRatioOfPeriods * period) return;
  messages.object(Check::kCoupling, where,
                  fmt::format("Parrinello-Rahman with tau-p = {} resonates with Nose-Hoover with tau-t = {}; make "
                              "tau-p at least twice tau-t",
                              barostat.time_constant, period));
}

}  // namespace

double shortest_time_constant(const std::vector<HeatBath>& baths) {
  double shortest = std::numeric_limits<double>::infinity();
  for (const HeatBath& bath : baths) {
    if (bath.time_constant > 0) shortest = std::min(shortest, bath.time_constant);
  }
  return shortest;
}

void check_coupling(const RunParameters& run, const Location& where, Messages& messages) {
  if (const auto& thermostat = run.thermostat) {
    check_steps("thermostat", shortest_time_constant(thermostat->baths), couplings_needed(thermostat->kind),
                run.time_step, where, messages);
  }
  if (const auto& barostat = run.barostat) {
    check_steps("barostat", barostat->time_constant, couplings_needed(barostat->kind), run.time_step, where, messages);
    if (run.thermostat) check_resonance(*run.thermostat, *barostat, where, messages);
  }
}

}  // namespace tessera
