#include "engine/forces/free_energy/results.hpp"

#include <span>
#include <string>

#include "engine/forces/free_energy/places.hpp"

namespace tessera {

int compared_states(const RunParameters& parameters) {
  return parameters.minimisation ? 0 : static_cast<int>(parameters.free_energy.value().states.size());
}

int declare_free_energy(const RunParameters& parameters, Report& report) {
  constexpr std::array kLabels{"dVremain/dl", "dEkin/dl", "dVcoul/dl", "dVvdw/dl", "dVbonded/dl", "dVrestraint/dl"};
  std::vector<Quantity> quantities(lambda_place::difference(compared_states(parameters)));
  for (int which = 0; which < kLambdaCount; ++which) {
    if (!parameters.free_energy.value().has_derivative[which]) continue;
    quantities[lambda_place::kDerivatives + which] = {"dhdl_" + std::string(kLambdaNames[which]), kLabels[which],
                                                      "kJ/mol"};
  }
  return report.first_of_free_energy = report.add(quantities);
}

FreeEnergyReader::FreeEnergyReader(const Inputs& inputs)
    : parameters_(inputs.parameters.free_energy.value()),
      states_(compared_states(inputs.parameters)),
      first_(report_of(inputs).first_of_free_energy) {}

void FreeEnergyReader::add_slopes_of_update(std::span<const double> totals, Observables& observables) const {
  const std::span sums = std::span(observables.reported).subspan(first_);
  const auto add = [&](Lambda which, double slope) {
    sums[lambda_place::derivative(which, parameters_.has_derivative)] += slope;
    sums[lambda_place::kLinear + static_cast<int>(which)] += slope;
  };
  add(Lambda::kMass, totals[quantity::kMassSlope]);
  add(Lambda::kBonded, totals[quantity::kConstraintSlope]);
}

FreeEnergyResults FreeEnergyReader::read(const Observables& observables, std::int64_t step) const {
  const std::span sums = std::span(observables.reported).subspan(first_);
  FreeEnergyResults results;
  for (int which = 0; which < kLambdaCount; ++which) {
    if (parameters_.has_derivative[which])
      results.derivatives.emplace_back(static_cast<Lambda>(which), sums[lambda_place::kDerivatives + which]);
  }
  const Lambdas own = parameters_.at(step);
  for (int state = 0; state < states_; ++state) {
    const int place = lambda_place::difference(state);
    double difference = sums[place] + lambda_place::kLargeUnit * sums[place + 1];
    for (int which = 0; which < kLambdaCount; ++which)
      difference += (parameters_.states[state].values[which] - own.values[which]) * sums[lambda_place::kLinear + which];
    results.differences.push_back(difference);
  }
  return results;
}

}  // namespace tessera
