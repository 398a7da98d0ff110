#pragma once

#include "engine/output/series.hpp"

namespace tessera {

// It also keeps mdinfo up to date, if the request names one.
Series mdout_series(const RunParameters& parameters);

}  // namespace tessera
