#pragma once

#include "engine/output/series.hpp"

namespace tessera::mdout {

// All that precedes the first record.
std::string header(const Inputs& inputs, const JobFacts& job);

}  // namespace tessera::mdout
