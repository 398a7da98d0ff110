#include "formats/amber/dump_line.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <cstring>

#include "formats/amber/units.hpp"
#include "physics/pull/tables.hpp"

namespace tessera::amber {
namespace {

double unit_of(const PullCoordinate& coordinate) { return is_angle(coordinate.geometry) ? kDegree : kAngstrom; }

bool needs_centres(const PullCoordinate& coordinate) {
  return coordinate.lists_components || norm2(coordinate.axes) < 3;
}

PullReading take_reading(const PullCoordinate& coordinate, std::span<const double>& row) {
  PullReading reading;
  for (const std::size_t offset : dumped_offsets(coordinate)) {
    std::memcpy(reinterpret_cast<std::byte*>(&reading) + offset, row.data(), sizeof(double));
    row = row.subspan(1);
  }
  return reading;
}

}  // namespace

std::vector<std::size_t> dumped_offsets(const PullCoordinate& coordinate) {
  std::vector<std::size_t> offsets{offsetof(PullReading, turned_value), offsetof(PullReading, acts)};
  if (coordinate.is_steered) {
    offsets.insert(offsets.end(),
                   {offsetof(PullReading, reference), offsetof(PullReading, own_force), offsetof(PullReading, work)});
  }
  for (int i = 0; needs_centres(coordinate) && i < 6; ++i)
    offsets.push_back(offsetof(PullReading, centres) + i * sizeof(double));
  return offsets;
}

std::string dump_line(const std::vector<PullCoordinate>& coordinates, std::int64_t step, std::span<const double> row) {
  if (const PullCoordinate& first = coordinates.front(); first.is_steered) {
    const PullReading reading = take_reading(first, row);
    const double unit = unit_of(first);
    return fmt::format("{:12.5f}  {:12.5f}  {:12.5f}  {:12.5f}  \n", reading.reference / unit,
                       reading.turned_value / unit, reading.own_force * unit / kKilocalorie,
                       reading.work / kKilocalorie);
  }
  std::string line = fmt::format("{:8} ", step);
  for (const PullCoordinate& coordinate : coordinates) {
    const PullReading reading = take_reading(coordinate, row);
    const Vec3d span = (1 / kAngstrom) * (reading.centres[0] - reading.centres[1]);
    if (coordinate.lists_components)
      line += fmt::format("    x:{:9.3f}    y: {:9.3f}    z: {:9.3f}    ", span.x, span.y, span.z);
    // As in sander, it is the whole distance that is listed, whichever axes are restrained.
    const double value = reading.acts != 0 ? reading.turned_value / unit_of(coordinate) : 0;
    line += fmt::format("{:9.3f} ", norm2(coordinate.axes) < 3 ? norm(span) : value);
  }
  return line + '\n';
}

}  // namespace tessera::amber
