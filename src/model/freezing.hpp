#pragma once

#include <cstdint>
#include <span>

#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// Stops each atom along the axes that it has a bit for. Copies of a molecule that are frozen differently become types
// of their own, so this comes after all that refers to types by their numbers.
void freeze_atoms(std::span<const std::uint8_t> axes_of_atom, System& system, State& state);

}  // namespace tessera
