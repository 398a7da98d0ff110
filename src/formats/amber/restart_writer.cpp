#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "formats/amber/cell.hpp"
#include "formats/amber/in_unit.hpp"
#include "formats/amber/netcdf_writer.hpp"
#include "formats/amber/restart.hpp"
#include "formats/amber/units.hpp"

namespace tessera {
namespace {

constexpr std::size_t kTitleWidth = 80;
constexpr int kUsualDecimals = 7;
// With its sign and a decimal, a value below this fits a field.
constexpr double kMaxMagnitude = 1e8;

// A restart's content in AMBER's units. What the state lacks is empty.
struct Content {
  std::string title;
  double time;
  std::vector<double> positions;
  std::vector<double> velocities;
  amber::Cell cell;
};

Content content_of(const System& system, const State& state, double time) {
  return {system.title.substr(0, kTitleWidth), time, amber::in_unit<double>(state.positions, amber::kAngstrom),
          amber::in_unit<double>(state.velocities, amber::kVelocity), amber::cell_of(state.box)};
}

bool all_in_range(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::abs(value) < kMaxMagnitude; });
}

// Fortran heeds a written decimal point, so a large value can give up decimals and keep its columns.
std::string field(double value) {
  for (int decimals = kUsualDecimals;; --decimals) {
    std::string text = fmt::format("{:{}.{}f}", value, kRestartFieldWidth, decimals);
    if (text.size() == kRestartFieldWidth) return text;
  }
}

void write_block(std::ostream& out, const std::vector<double>& values) {
  for (std::size_t written = 1; written <= values.size(); ++written) {
    out << field(values[written - 1]);
    if (written % kRestartFieldsPerLine == 0 || written == values.size()) out << '\n';
  }
}

void write_text(std::ostream& out, const Content& content) {
  out << fmt::format("{}\n{:5}{:15.7E}\n", content.title, content.positions.size() / 3, content.time);
  write_block(out, content.positions);
  write_block(out, content.velocities);
  std::vector<double> cell = content.cell.lengths;
  cell.insert(cell.end(), content.cell.angles.begin(), content.cell.angles.end());
  write_block(out, cell);
}

void write_netcdf(std::ostream& out, Content content) {
  netcdf::Dataset file{{{"spatial", 3}, {"atom", content.positions.size() / 3}},
                       {{"title", content.title},
                        {"application", "AMBER"},
                        {"program", "tessera"},
                        {"programVersion", TESSERA_VERSION},
                        {"Conventions", "AMBERRESTART"},
                        {"ConventionVersion", "1.0"}},
                       {}};
  auto& variables = file.variables;
  variables.push_back({"time", {}, {{"units", "picosecond"}}, std::vector{content.time}});
  variables.push_back({"spatial", {"spatial"}, {}, "xyz"});
  variables.push_back({"coordinates", {"atom", "spatial"}, {{"units", "angstrom"}}, std::move(content.positions)});
  if (!content.velocities.empty()) {
    const netcdf::Attributes attributes{{"units", "angstrom/picosecond"},
                                        {"scale_factor", std::vector{amber::kTimeUnitsPerPicosecond}}};
    variables.push_back({"velocities", {"atom", "spatial"}, attributes, std::move(content.velocities)});
  }
  amber::add_cell(content.cell, {}, file);
  out << netcdf::encode(file);
}

}  // namespace

void write_restart(const std::filesystem::path& path, const System& system, const State& state, double time,
                   ConfigurationFormat format) {
  Content content = content_of(system, state, time);
  if (!all_in_range(content.positions) || !all_in_range(content.velocities) || !all_in_range(content.cell.lengths)) {
    throw std::runtime_error(path.string() + ": not written, since a position, a velocity or the box has blown up");
  }
  std::ofstream out(path, std::ios::binary);
  if (format == ConfigurationFormat::kAmberNetcdf) {
    write_netcdf(out, std::move(content));
  } else {
    write_text(out, content);
  }
  out.close();
  if (!out) throw std::system_error(errno, std::generic_category(), path.string() + ": cannot be written");
}

}  // namespace tessera
