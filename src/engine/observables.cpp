#include "engine/observables.hpp"

namespace tessera {
namespace {

Virial<double> tensor_at(std::span<const double> totals, int first) {
  const std::span<const double> six = totals.subspan(first, 6);
  return {{six[0], six[1], six[2]}, {six[3], six[4], six[5]}};
}

}  // namespace

Observables observables_from(std::span<const double> totals, const Box& box) {
  Observables observables;
  for (int part = 0; part < kEnergyPartCount; ++part) observables.add(static_cast<EnergyTerm>(part), totals[part]);
  observables.reciprocal = totals[quantity::kReciprocal];
  observables.lj_reciprocal = totals[quantity::kLjReciprocal];
  observables.virial = tensor_at(totals, quantity::kVirial);
  for (int axis = 0; axis < 3; ++axis) observables.torque[axis] = totals[quantity::kTorque + axis];
  observables.coupling_work = totals[quantity::kCouplingWork];
  observables.volume = box.volume();
  for (int axis = 0; axis < 3; ++axis) observables.box_lengths[axis] = box.vectors[axis][axis];
  observables.box_tilts = {box.vectors[1].x, box.vectors[2].x, box.vectors[2].y};
  return observables;
}

void add_constraint_sums(std::span<const double> totals, Observables& observables) {
  observables.constraint_error = totals[quantity::kConstraintError] * square(quantity::kConstraintErrorUnit);
  const Virial<double> virial = tensor_at(totals, quantity::kConstraintVirial);
  observables.virial.diagonal += virial.diagonal;
  observables.virial.off_diagonal += virial.off_diagonal;
}

void add_kinetic_sums(std::span<const double> totals, int groups, bool whole_steps, Observables& observables) {
  observables.kinetic_tensor = tensor_at(totals, quantity::kKinetic);
  observables.kinetic = observables.kinetic_tensor.trace();
  observables.group_kinetic = {observables.kinetic};
  const auto first = totals.begin() + quantity::kGroupKinetic;
  if (groups > 1 || whole_steps) observables.group_kinetic.assign(first, first + groups);
  if (whole_steps) observables.kinetic = std::accumulate(first, first + groups, 0.0);
}

}  // namespace tessera
