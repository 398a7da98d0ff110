#pragma once

#include "engine/output/series.hpp"

namespace tessera {

// The file of the Report's table that has this number.
Series table_series(const Table& table, int number);

}  // namespace tessera
