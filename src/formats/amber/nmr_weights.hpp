// The schedule of an mdin's &wt records.
#pragma once

#include <vector>

#include "formats/amber/mdin.hpp"
#include "formats/messages.hpp"
#include "model/run_parameters.hpp"

namespace tessera::amber {

// Whether &wt, &rst and the redirections are read.
bool reads_nmr(const Mdin& mdin);

// Whether a &wt record precedes the END record: any, or one of this type, in lower case.
bool has_weight_changes(const Mdin& mdin, std::string_view type = "");

// The rest throws InputError, or leaves its faults with the mdin.

// Empty if there is no TEMP0 record. Only the run's clock matters here.
std::vector<TemperaturePoint> temperature_schedule(const Mdin& mdin, const RunParameters& run);

struct RestraintSchedule {
  std::vector<PullWeight> weights;
  std::int64_t dump_interval = 0;
};

// It also checks all the records.
RestraintSchedule restraint_schedule(const Mdin& mdin, Messages& messages);

}  // namespace tessera::amber
