#pragma once

#include "model/run_parameters.hpp"

namespace tessera {

double bath_temperature(const HeatBath& bath, double time);

}  // namespace tessera
