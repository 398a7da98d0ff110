// dH/dlambda and the energy in other states, from the observables of a step or of Simulation::evaluate.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/observables.hpp"
#include "engine/report.hpp"
#include "formats/inputs.hpp"

namespace tessera {

// Only a step of dynamics has the parts that masses and constraints add.
struct FreeEnergyResults {
  std::vector<std::pair<Lambda, double>> derivatives;  // of the lambdas that have their own
  std::vector<double> differences;                     // each state's energy less this one's; empty in a minimisation
};

// Adds the quantities that they are made from, and returns the place of the first.
int declare_free_energy(const RunParameters& parameters, Report& report);

class FreeEnergyReader {
 public:
  // The inputs must ask for free energy.
  explicit FreeEnergyReader(const Inputs& inputs);

  // The parts of masses and constraints, from the totals of model/quantities.hpp after a step.
  void add_slopes_of_update(std::span<const double> totals, Observables& observables) const;

  // The step matters only if the lambdas move.
  [[nodiscard]] FreeEnergyResults read(const Observables& observables, std::int64_t step) const;

 private:
  FreeEnergyParameters parameters_;
  int states_;
  int first_;
};

// Of the states whose energies are summed.
int compared_states(const RunParameters& parameters);

}  // namespace tessera
