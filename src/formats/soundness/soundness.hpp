// Checks on the model, which serve both families. Each objects to a run that would not be sound.
#pragma once

#include "formats/messages.hpp"
#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

// The couplings that integrate each scheme well, in its time constant or period.
constexpr int couplings_needed(Thermostat kind) {
  return kind == Thermostat::kNoseHoover ? 20 : kind == Thermostat::kWeakCoupling ? 5 : 0;
}

constexpr int couplings_needed(Barostat kind) {
  return kind == Barostat::kParrinelloRahman ? 20 : kind == Barostat::kMonteCarlo ? 0 : 25;
}

// Infinite if no bath has a positive one.
double shortest_time_constant(const std::vector<HeatBath>& baths);

// `where` is the parameter file.
void check_time_step(const System& system, double time_step, const Location& where, Messages& messages);
void check_coupling(const RunParameters& run, const Location& where, Messages& messages);
void check_constraints(const System& system, Messages& messages);

inline void check_soundness(const System& system, const RunParameters& run, const Location& where, Messages& messages) {
  check_constraints(system, messages);
  if (run.minimisation) return;
  check_time_step(system, run.time_step, where, messages);
  check_coupling(run, where, messages);
}

}  // namespace tessera
