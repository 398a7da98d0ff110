#include "engine/forces/plugins/plugin_outputs.hpp"

#include <fmt/format.h>

#include "formats/xvg.hpp"

namespace tessera {

std::vector<OutputRoute> add_plugin_outputs(const PluginNeeds& needs, const RunParameters& run, Report& report) {
  const auto line = [](std::int64_t /*step*/, double time, std::span<const double> row) {
    return fmt::format("{:.12g}\t{}\n", time, fmt::join(row, "\t"));
  };
  std::vector<OutputRoute> routes;
  for (const PluginOutput& output : needs.outputs) {
    if (output.curves.empty()) {
      routes.push_back({OutputRoute::kToColumn, report.add({{output.name, output.name, output.unit}})});
      continue;
    }
    const int width = static_cast<int>(output.curves.size());
    const int table = report.add_table({"." + output.name + ".xvg", run.minimisation ? 0 : output.interval, width,
                                        xvg_header(output.name, "Time (ps)", "", output.curves), line});
    for (int place = 0; place < width; ++place) routes.push_back({table, place});
  }
  return routes;
}

}  // namespace tessera
