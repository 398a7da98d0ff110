#pragma once

#include "engine/output/series.hpp"

namespace tessera {

// AMBER's energy file: ten lines of names, and the same of numbers for each step.
Series mden_series(const Inputs& inputs);

}  // namespace tessera
