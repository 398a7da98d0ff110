#include <fmt/format.h>

#include "engine/output/amber/amber_series.hpp"
#include "engine/output/dhdl_series.hpp"
#include "engine/output/exchange_series.hpp"
#include "engine/output/gromacs_energies.hpp"
#include "engine/output/series_writers.hpp"
#include "engine/output/table_series.hpp"
#include "formats/xvg.hpp"

namespace tessera {
namespace {

using Path = std::filesystem::path;

Cadence rows(const Inputs& inputs) { return {{.row = true}, inputs.parameters.output.energy, Ends::kAlways}; }

Series energy_table(const Inputs& inputs, const Report& report) {
  const auto open = [report](const Path& path, const Inputs& /*run*/, const FileMark& mark) {
    return std::make_unique<RowWriter<EnergyTable>>(path, report, mark);
  };
  return {".energy.csv", {rows(inputs)}, open, OutputFile::check, end_of_text};
}

Series gromacs_energies(const Inputs& inputs, const Report& report) {
  const auto open = [report](const Path& path, const Inputs& run, const FileMark& mark) {
    return std::make_unique<RowWriter<GromacsEnergies>>(path, run, report, mark);
  };
  return {".edr", {inputs.parameters.minimisation ? Cadence{{.row = true}, 1, Ends::kAlways} : rows(inputs)}, open};
}

Series plotted(const Inputs& inputs, const Report& report, const Plot& plot) {
  std::vector<std::string> legends(plot.count);
  for (int i = 0; i < plot.count; ++i) legends[i] = report.quantities[plot.first + i].label;
  const auto line = [plot](const StepOutput& step) {
    const std::span values = std::span(step.row.observables.reported).subspan(plot.first, plot.count);
    return fmt::format("{:.12g}\t{:.9g}\n", step.row.time.value_or(step.row.step), fmt::join(values, "\t"));
  };
  return text_series(plot.suffix, {{.row = true}, plot.interval, Ends::kAlways},
                     xvg_header(plot.title, inputs.parameters.minimisation ? "Step" : "Time (ps)",
                                "(" + report.quantities[plot.first].unit + ")", legends),
                     line);
}

// A run owns the names of both formats, and writes one.
Series full_trajectory(const Inputs& inputs, const char* suffix, decltype(&open_trr) open_format, bool is_chosen) {
  const OutputIntervals every = is_chosen ? inputs.parameters.output : OutputIntervals{};
  const auto open = [open_format](const Path& path, const Inputs& run, const FileMark& mark) {
    return frame_writer(open_format(path, run.system.atom_count(), mark));
  };
  Series series{suffix,
                {frames(inputs, {.positions = true}, every.positions),
                 frames(inputs, {.velocities = true}, inputs.parameters.minimisation ? 0 : every.velocities),
                 frames(inputs, {.forces = true}, every.forces)},
                open};
  // As in GROMACS, where the next stage may take the minimum from there.
  if (is_chosen && inputs.parameters.minimisation && inputs.configuration_format == ConfigurationFormat::kGro)
    series.cadences.front().ends = Ends::kAlwaysTheLast;
  return series;
}

Series h5md_trajectory(const Inputs& inputs, bool is_chosen) {
  Series series = full_trajectory(inputs, ".h5md", open_h5md, is_chosen);
  series.check = check_h5md;
  return series;
}

Series compressed_trajectory(const Inputs& inputs, const char* suffix, decltype(&open_xtc) open_format) {
  const auto open = [open_format](const Path& path, const Inputs& run, const FileMark& mark) {
    return frame_writer(open_format(path, run.parameters.compressed, mark));
  };
  return {suffix, {frames(inputs, {.positions = true}, inputs.parameters.output.compressed_positions)}, open};
}

}  // namespace

std::vector<Series> declared_series(const Inputs& inputs) {
  const Report report = report_of(inputs);
  const bool writes_h5md = inputs.parameters.writes_h5md;
  std::vector<Series> series{energy_table(inputs, report), h5md_trajectory(inputs, writes_h5md)};
  if (inputs.configuration_format == ConfigurationFormat::kGro) {
    series.push_back(full_trajectory(inputs, ".trr", open_trr, !writes_h5md));
    series.push_back(gromacs_energies(inputs, report));
    series.push_back(compressed_trajectory(inputs, ".xtc", open_xtc));
    std::ranges::move(dhdl_series(inputs), std::back_inserter(series));
  } else if (inputs.parameters.amber_output) {
    std::ranges::move(amber_series(inputs), std::back_inserter(series));
  }
  for (const Plot& plot : report.plots) series.push_back(plotted(inputs, report, plot));
  std::ranges::move(exchange_series(inputs), std::back_inserter(series));
  for (int number = 0; number < std::ssize(report.tables); ++number) {
    if (!report.tables[number].suffix.empty()) series.push_back(table_series(report.tables[number], number));
  }
  return series;
}

}  // namespace tessera
