#pragma once

#include <string>

#include "engine/simulation.hpp"

namespace tessera {

// Compares the plugins' forces and virials with central differences of their energy. All ranks call
// it. Returns lines that say how well they agree, and throws SharedError if they do not.
std::string check_gradient(const World& world, Simulation& simulation, const std::vector<std::string>& plugins);

}  // namespace tessera
