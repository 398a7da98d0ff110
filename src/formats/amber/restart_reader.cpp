#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "formats/amber/cell_box.hpp"
#include "formats/amber/netcdf_reader.hpp"
#include "formats/amber/restart.hpp"
#include "formats/amber/units.hpp"
#include "formats/file_kind.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr double kMaxMagnitude = 1e7;
constexpr double kRightAngle = 90;

bool is_in_range(double value) { return std::abs(value) <= kMaxMagnitude; }

void check_atom_count(std::int64_t found, int expected, const Location& where) {
  if (found == expected) return;
  throw InputError(where,
                   fmt::format("the file has {} atoms and the topology {}; give the matching file", found, expected));
}

std::vector<Vec3d> to_vectors(std::span<const double> values, double unit) {
  std::vector<Vec3d> vectors(values.size() / 3);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    vectors[i] = unit * Vec3d{values[3 * i], values[3 * i + 1], values[3 * i + 2]};
  }
  return vectors;
}

// Nothing in the file says whether velocities or a box follow the positions: only the count of lines does.
class TextRestart {
 public:
  TextRestart(const std::filesystem::path& path, int atoms) : reader_(path), block_size_(3 * std::size_t(atoms)) {}

  Restart read(BoxShape shape) {
    Restart restart;
    restart.time = read_header();
    const std::vector<double> positions = read_block("position");
    if (positions.size() != block_size_) fail_short(positions.size(), "positions");
    restart.state.positions = to_vectors(positions, amber::kAngstrom);

    const std::vector<double> second = read_block("velocity");
    std::vector<double> cell = read_line("box", 0);
    const bool could_be_box = cell.empty() && second.size() <= kRestartFieldsPerLine;
    if (could_be_box && (second.size() != block_size_ || shape != BoxShape::kNone)) {
      cell = second;
    } else {
      if (second.size() != block_size_) fail_short(second.size(), "velocities");
      restart.state.velocities = to_vectors(second, amber::kVelocity);
    }
    if (!cell.empty()) restart.state.box = box(cell, shape);
    if (!read_line("box", 0).empty()) reader_.fail("numbers follow the box; give a restart, which has one frame");
    return restart;
  }

 private:
  double read_header() {
    if (!reader_.advance() || !reader_.advance()) reader_.fail("the file ends before the atom count; is it truncated?");
    const auto words = split_words(reader_.line());
    const auto count = words.empty() ? std::nullopt : parse_integer(words[0]);
    const auto time = words.size() > 1 ? parse_fortran_real(words[1]) : 0.0;
    if (!count || !time) {
      reader_.fail(fmt::format("{} is not an atom count and a time; give an AMBER restart", excerpt(reader_.line())));
    }
    check_atom_count(*count, static_cast<int>(block_size_ / 3), reader_.where());
    return *time;
  }

  // Up to three values an atom; it ends early at a line that is not full.
  std::vector<double> read_block(std::string_view what) {
    std::vector<double> values;
    while (values.size() < block_size_) {
      const std::vector<double> line = read_line(what, values.size());
      values.insert(values.end(), line.begin(), line.end());
      if (line.size() < kRestartFieldsPerLine) break;
    }
    return values;
  }

  // The next line that is not blank; empty at the end of the file.
  std::vector<double> read_line(std::string_view what, std::size_t values_before) {
    std::vector<double> values;
    while (values.empty() && reader_.advance()) {
      for (std::string_view rest = reader_.line(); !trim(rest).empty(); rest.remove_prefix(kRestartFieldWidth)) {
        if (values.size() == kRestartFieldsPerLine)
          reader_.fail("the line has over six numbers; give an AMBER restart");
        values.push_back(number(rest.substr(0, kRestartFieldWidth), what, values_before + values.size()));
        last_numbers_ = reader_.where().line;
      }
    }
    return values;
  }

  [[nodiscard]] double number(std::string_view field, std::string_view what, std::size_t index) const {
    const auto value = parse_fortran_real(trim(field));
    if (value && is_in_range(*value) && field.size() == kRestartFieldWidth) return *value;
    const std::string subject = what == "box" ? "the box" : fmt::format("the {} of atom {}", what, index / 3 + 1);
    if (field.find('*') != std::string_view::npos) {
      reader_.fail(
          fmt::format("{} overflowed its columns (****) and is lost; use an earlier or a NetCDF restart", subject));
    }
    reader_.fail(
        fmt::format("{} has {}, not a finite number up to {:g} in {} columns; is the file damaged or truncated?",
                    subject, excerpt(field), kMaxMagnitude, kRestartFieldWidth));
  }

  [[nodiscard]] Location last_numbers() const { return {reader_.where().source, last_numbers_}; }

  [[noreturn]] void fail_short(std::size_t found, std::string_view what) const {
    throw InputError(last_numbers(),
                     fmt::format("the {} end after {} numbers, where {} atoms need {}; is the file truncated?", what,
                                 found, block_size_ / 3, block_size_));
  }

  [[nodiscard]] Box box(std::vector<double> cell, BoxShape shape) const {
    if (cell.size() == 3 && shape != BoxShape::kOblique) cell.resize(kRestartFieldsPerLine, kRightAngle);
    if (cell.size() != kRestartFieldsPerLine) {
      throw InputError(last_numbers(), "the box should be three lengths and three angles; is the file truncated?");
    }
    const std::vector<Vec3d> halves = to_vectors(cell, 1);
    return amber::box_of(halves[0], halves[1], last_numbers());
  }

  LineReader reader_;
  std::size_t block_size_;
  long last_numbers_ = 2;
};

std::vector<Vec3d> read_vectors(netcdf::Reader& file, const char* variable, int count, double unit) {
  const std::vector<double> values = file.reals(variable, 3 * std::size_t(count));
  if (const auto bad = std::ranges::find_if_not(values, is_in_range); bad != values.end()) {
    file.fail(fmt::format("'{}' has {}{}, not a finite number up to {:g}; use an earlier restart", variable, *bad,
                          count > 1 ? fmt::format(" for atom {}", (bad - values.begin()) / 3 + 1) : "", kMaxMagnitude));
  }
  return to_vectors(values, unit);
}

Restart read_netcdf(const std::filesystem::path& path, int atoms) {
  constexpr auto kAdvice = "if it is a trajectory, extract a frame with cpptraj";
  // The reader takes in the whole file. An atom needs 48 bytes.
  constexpr std::uintmax_t kSpareBytes = 64 << 20;
  constexpr std::uintmax_t kMostBytesPerAtom = 128;
  const Location where{path.string()};
  if (std::filesystem::file_size(path) > kSpareBytes + kMostBytesPerAtom * atoms)
    throw InputError(where, fmt::format("this file is too large for a restart of {} atoms; {}", atoms, kAdvice));
  netcdf::Reader file(path);
  if (file.text_attribute("Conventions").find("AMBERRESTART") == std::string::npos)
    file.fail(fmt::format("this NetCDF file is not an AMBER restart; {}", kAdvice));
  check_atom_count(static_cast<std::int64_t>(file.dimension("atom")), atoms, where);
  Restart restart;
  restart.state.positions = read_vectors(file, "coordinates", atoms, amber::kAngstrom);
  if (file.has("velocities")) restart.state.velocities = read_vectors(file, "velocities", atoms, amber::kAngstrom);
  if (file.has("cell_lengths")) {
    const Vec3d lengths = read_vectors(file, "cell_lengths", 1, 1).front();
    restart.state.box = amber::box_of(lengths, read_vectors(file, "cell_angles", 1, 1).front(), where);
  }
  if (file.has("time")) restart.time = file.reals("time", 1).front();
  if (!std::isfinite(restart.time) || std::abs(restart.time) > kMaxInputMagnitude) {
    file.fail(fmt::format("the time is {}; write the restart again", restart.time));
  }
  return restart;
}

}  // namespace

Restart read_restart(const std::filesystem::path& path, int atoms, BoxShape shape) {
  return file_kind(path) == FileKind::kNetcdf ? read_netcdf(path, atoms) : TextRestart(path, atoms).read(shape);
}

}  // namespace tessera
