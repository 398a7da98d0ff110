// The lines of DUMPAVE, in sander's columns.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/pull.hpp"

namespace tessera::amber {

// The numbers that a line needs of this restraint, by their offsets in its PullReading.
std::vector<std::size_t> dumped_offsets(const PullCoordinate& coordinate);

// From those of all restraints, one after another.
std::string dump_line(const std::vector<PullCoordinate>& coordinates, std::int64_t step, std::span<const double> row);

}  // namespace tessera::amber
