#include "engine/forces/pull/pull_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <utility>

#include "formats/amber/dump_line.hpp"
#include "formats/inputs.hpp"
#include "formats/xvg.hpp"
#include "physics/pull/tables.hpp"

namespace tessera {
namespace {

constexpr int kReadingWidth = sizeof(PullReading) / sizeof(double);
constexpr const char* kWholeReadings = "the pull readings";  // the header of a table that has no file

struct Curve {
  std::string legend;
  int source;
  double factor;
};

int source_of(int coordinate, std::size_t offset) {
  return coordinate * kReadingWidth + static_cast<int>(offset / sizeof(double));
}

double users_unit(const PullCoordinate& coordinate) { return is_angle(coordinate.geometry) ? 180 / kPi : 1; }

// The legends are GROMACS's, and gmx wham counts on the order.
void add_value_curves(const Pull& pull, int number, std::vector<Curve>& curves) {
  const PullCoordinate& coordinate = pull.coordinates[number];
  const auto add = [&](const std::string& what, std::size_t offset, double factor) {
    curves.push_back({fmt::format("{}{}", number + 1, what), source_of(number, offset), factor});
  };
  const auto add_vector = [&](const std::string& what, std::size_t offset) {
    for (int axis = 0; axis < 3; ++axis) {
      if (coordinate.axes[axis] != 0) add(what + "XYZ"[axis], offset + axis * sizeof(double), 1);
    }
  };
  add("", offsetof(PullReading, value), users_unit(coordinate));
  if (pull.output.has_references) add(" ref", offsetof(PullReading, reference), users_unit(coordinate));
  const int vectors = vectors_of(coordinate.geometry);
  // A formula has columns for one vector, of zeros.
  for (int i = 0; pull.output.has_components && i < std::max(vectors, 1); ++i) {
    add_vector(vectors <= 1 ? " d" : fmt::format(" g {}-{} d", 2 * i + 1, 2 * i + 2),
               offsetof(PullReading, vectors) + i * sizeof(Vec3d));
  }
  for (int i = 0; pull.output.has_centres && i < std::max(2 * vectors, 1); ++i)
    add_vector(fmt::format(" g {} ", i + 1), offsetof(PullReading, centres) + i * sizeof(Vec3d));
}

class TableMaker {
 public:
  TableMaker(const RunParameters& run, Report& report) : run_(run), pull_(run.biases.pull.value()), report_(report) {
    made.first_table = static_cast<int>(report.tables.size());
    pull_.is_ambers ? add_dump() : add_plots();
    add({"", 0, 0, kWholeReadings}, all_sources(), false);
  }

  PullColumns made;

 private:
  void add(Table table, const std::vector<int>& sources, bool is_averaged) {
    if (run_.minimisation) table.interval = 0;
    table.width = static_cast<int>(sources.size());
    for (int place = 0; place < table.width; ++place)
      made.columns.push_back({sources[place], made.tables, place, is_averaged});
    report_.add_table(std::move(table));
    ++made.tables;
  }

  [[nodiscard]] std::vector<int> all_sources() const {
    std::vector<int> sources(pull_.coordinates.size() * kReadingWidth);
    std::iota(sources.begin(), sources.end(), 0);
    return sources;
  }

  void add_plot(const char* suffix, const char* title, const std::string& axis, std::int64_t interval, bool is_averaged,
                const std::vector<Curve>& curves) {
    std::vector<std::string> legends;
    std::vector<int> sources;
    for (const Curve& curve : curves) {
      if (curves.size() > 1) legends.push_back(curve.legend);
      sources.push_back(curve.source);
    }
    const auto line = [curves](std::int64_t /*step*/, double time, std::span<const double> row) {
      std::string text = fmt::format("{:.4f}", time);
      for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("\t{:.8g}", curves[i].factor * row[i]);
      return text + '\n';
    };
    const std::string heading = fmt::format("Pull {}{}", is_averaged ? "Average " : "", title);
    add({suffix, interval, 0, xvg_header(heading, "Time (ps)", axis, legends), line}, sources, is_averaged);
  }

  void add_plots() {
    std::vector<Curve> values;
    std::vector<Curve> forces;
    bool has_angle = false;
    for (int number = 0; number < std::ssize(pull_.coordinates); ++number) {
      add_value_curves(pull_, number, values);
      forces.push_back({std::to_string(number + 1), source_of(number, offsetof(PullReading, force)), 1});
      has_angle |= is_angle(pull_.coordinates[number].geometry);
    }
    const PullOutput& output = pull_.output;
    add_plot(".pullx.xvg", "COM", fmt::format("Position (nm{})", has_angle ? ", deg" : ""), output.values,
             output.averages_values, values);
    add_plot(".pullf.xvg", "force", fmt::format("Force (kJ/mol/nm{})", has_angle ? ", kJ/mol/rad" : ""), output.forces,
             output.averages_forces, forces);
  }

  void add_dump() {
    if (pull_.output.dump.empty()) return;
    std::vector<int> sources;
    for (int number = 0; number < std::ssize(pull_.coordinates); ++number) {
      for (const std::size_t offset : amber::dumped_offsets(pull_.coordinates[number]))
        sources.push_back(source_of(number, offset));
    }
    // sander computes no forces at the step after its last.
    const std::int64_t end = run_.steps.value_or(0) > 0 ? run_.first_step + *run_.steps : -1;
    const auto line = [coordinates = pull_.coordinates, end](std::int64_t step, double /*time*/,
                                                             std::span<const double> row) {
      return step == end ? "" : amber::dump_line(coordinates, step, row);
    };
    add({".dumpave", pull_.output.values, 0, "", line, pull_.output.dump}, sources, false);
  }

  const RunParameters& run_;
  const Pull& pull_;
  Report& report_;
};

}  // namespace

PullColumns add_pull_tables(const RunParameters& run, Report& report) { return TableMaker(run, report).made; }

PullResults pull_results(const Inputs& inputs, const std::vector<std::vector<double>>& recorded) {
  PullResults results;
  if (!inputs.parameters.biases.pull) return results;
  const std::vector<Table> tables = report_of(inputs).tables;
  const double* row = recorded.at(std::ranges::find(tables, kWholeReadings, &Table::header) - tables.begin()).data();
  for (const PullCoordinate& coordinate : inputs.parameters.biases.pull->coordinates) {
    PullReading reading;
    std::memcpy(static_cast<void*>(&reading), std::exchange(row, row + kReadingWidth), sizeof(reading));
    results.values.push_back(users_unit(coordinate) * reading.value);
    results.forces.push_back(reading.own_force);
  }
  return results;
}

}  // namespace tessera
