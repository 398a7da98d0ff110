#include "engine/sets/exchange/foreign_potential.hpp"

#include <algorithm>
#include <vector>

#include "engine/forces/free_energy/results.hpp"
#include "engine/forces/pull/pull_tables.hpp"
#include "model/end_states.hpp"
#include "physics/pull/coordinates.hpp"

namespace tessera {
namespace {

double energy_of_windows(const std::vector<PullCoordinate>& coordinates, const std::vector<double>& values,
                         PullTime now) {
  double energy = 0;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const PullCoordinate& coordinate = coordinates[i];
    const FlatWell well = well_at(coordinate, now);
    const double value = is_angle(coordinate.geometry) ? values[i] * kPi / 180 : values[i];
    const bool turns = coordinate.geometry == PullGeometry::kDihedral && coordinate.shape != PullShape::kSlope;
    energy += pull_energy(coordinate.shape, well, turns ? in_turn_nearest(value, middle_of(well)) : value).energy;
  }
  return energy;
}

}  // namespace

bool has_movable_windows(const RunParameters& parameters) {
  const auto depends_on_reference = [](const PullCoordinate& coordinate) {
    return coordinate.geometry == PullGeometry::kCylinder || coordinate.geometry == PullGeometry::kPeriodicDirection;
  };
  const std::optional<Pull>& pull = parameters.biases.pull;
  return pull && !pull->is_ambers && std::ranges::none_of(pull->coordinates, depends_on_reference);
}

double change_of_potential(const Inputs& inputs, const Observables& observables, std::int64_t step, const Rung& other) {
  const RunParameters& parameters = inputs.parameters;
  double change = 0;
  if (const std::optional<Pull>& pull = parameters.biases.pull; pull && has_movable_windows(parameters)) {
    const std::vector<double> values = pull_results(inputs, observables.recorded).values;
    const PullTime now{step, parameters.time_at(step)};
    change += energy_of_windows(other.windows, values, now) - energy_of_windows(pull->coordinates, values, now);
  }
  if (other.lambda_state)
    change += FreeEnergyReader(inputs).read(observables, step).differences.at(*other.lambda_state);
  return change;
}

double change_of_kinetic_energy(const System& system, Simulation& simulation, const Rung& own, const Rung& other) {
  const auto gain = [](const Atom& atom) { return ends_of(atom).masses[1] - ends_of(atom).masses[0]; };
  const auto changes = [&](const MoleculeType& type) {
    return std::ranges::any_of(type.atoms, [&](const Atom& atom) { return gain(atom) != 0; });
  };
  if (own.mass_lambda == other.mass_lambda || std::ranges::none_of(system.molecule_types, changes)) return 0;
  const std::vector<Vec3d> velocities = simulation.state(true).velocities;
  double slope = 0;
  if (!velocities.empty())
    system.for_each_atom([&](const Atom& atom, int i) { slope += gain(atom) * norm2(velocities[i]) / 2; });
  return slope * (other.mass_lambda - own.mass_lambda);
}

}  // namespace tessera
