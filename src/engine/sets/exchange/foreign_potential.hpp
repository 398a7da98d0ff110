#pragma once

#include <cstdint>

#include "engine/sets/exchange/ladder.hpp"
#include "engine/simulation.hpp"

namespace tessera {

// Whether an evaluation tells the potential for any other reference and stiffness of the pull coordinates.
bool has_movable_windows(const RunParameters& parameters);

// The potential of an evaluated configuration with the parameters of another rung, less that with its own.
double change_of_potential(const Inputs& inputs, const Observables& observables, std::int64_t step, const Rung& other);

// The same for the kinetic energy, where masses depend on lambda. All ranks call it, and the root has the result.
double change_of_kinetic_energy(const System& system, Simulation& simulation, const Rung& own, const Rung& other);

}  // namespace tessera
