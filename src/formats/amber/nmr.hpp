// What nmropt=1 switches on: the schedule of &wt records, and the restraints of &rst records.
#pragma once

#include <vector>

#include "formats/amber/mdin.hpp"
#include "formats/messages.hpp"
#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera::amber {

// Whether any &wt record precedes the END record.
bool has_weight_changes(const Mdin& mdin);

// The next two throw InputError, or leave their faults with the mdin.

// Empty if there is no TEMP0 record. Only the run's clock matters here.
std::vector<TemperaturePoint> temperature_schedule(const Mdin& mdin, const RunParameters& run);

// From the DISANG file, or else from the mdin itself.
BondedInteractions nmr_restraints(const Mdin& mdin, int atoms, Messages& messages);

}  // namespace tessera::amber
