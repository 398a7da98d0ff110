#pragma once

#include <optional>

#include "engine/sets/members.hpp"

namespace tessera {

// Gives PLUMED a communicator between the simulations, if an input of its needs one. The result must outlive them.
// Throws SharedError for a set that PLUMED cannot run. All ranks call it.
std::optional<World> link_plumed(Members& members);

}  // namespace tessera
