#pragma once

#include "formats/inputs.hpp"

namespace tessera {

// The temperature that the pair list must be safe at.
double highest_temperature(const Inputs& inputs);

}  // namespace tessera
