#pragma once

#include <vector>

#include "engine/report.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

// Where one of TesseraStep::outputs goes.
struct OutputRoute {
  static constexpr int kToColumn = -1;

  int table;
  int place;  // in its row, or among the Report's quantities
};

std::vector<OutputRoute> add_plugin_outputs(const PluginNeeds& needs, const RunParameters& run, Report& report);

}  // namespace tessera
