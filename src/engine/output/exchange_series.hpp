// The files of replica exchange, which is what feeds them.
#pragma once

#include <vector>

#include "engine/output/series.hpp"

namespace tessera {

inline constexpr const char* kExchangesSuffix = ".exchanges.csv";
inline constexpr const char* kRemLogSuffix = ".remlog";

// AMBER's log covers the whole set, and belongs to its first simulation.
bool writes_rem_log(const RunParameters& parameters);

std::vector<Series> exchange_series(const Inputs& inputs);

}  // namespace tessera
