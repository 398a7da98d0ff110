#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/gromacs/atom_names.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/gro.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::size_t kLabelWidth = 5;  // of residue number, residue name, atom name and atom number
constexpr std::size_t kAtomNameColumn = 2 * kLabelWidth;
constexpr std::size_t kPositionColumn = 4 * kLabelWidth;

// The atoms and the box of one frame.
class GroReader {
 public:
  // A run's start needs velocities and a box, and a trajectory's frame neither.
  enum class Use { kStart, kFrame };

  GroReader(LineReader& reader, const System& system, Use use)
      : reader_(reader), names_(system), use_(use), atoms_(system.atom_count()) {}

  State read(std::size_t most_atoms, Messages& messages) {
    state_.positions.reserve(std::min<std::size_t>(atoms_, most_atoms));
    for (int number = 0; number < atoms_; ++number) read_atom(number);
    read_box();
    if (!state_.velocities.empty()) state_.velocities.resize(state_.positions.size());
    report(messages);
    return std::move(state_);
  }

 private:
  void read_atom(int number) {
    if (!reader_.advance()) {
      reader_.fail(fmt::format("the file ends after {} of {} atoms; is it truncated?", number, atoms_));
    }
    if (number == 0) measure_field_width();
    state_.positions.push_back(read_vector(kPositionColumn, "position", number));
    if (use_ == Use::kStart) read_velocity(number);

    names_.compare(trim(reader_.line().substr(kAtomNameColumn, kLabelWidth)), reader_.where());
  }

  void read_velocity(int number) {
    const std::size_t velocity_column = kPositionColumn + 3 * width_;
    if (!trim(reader_.line().substr(velocity_column)).empty()) {
      state_.velocities.reserve(state_.positions.capacity());
      state_.velocities.resize(number);
      state_.velocities.push_back(read_vector(velocity_column, "velocity", number));
    } else if (without_velocity_++ == 0) {
      first_without_velocity_ = reader_.where();
    }
  }

  // Fields may touch and their precision varies, so the decimal points tell their width.
  void measure_field_width() {
    const std::string_view line = reader_.line();
    std::array<std::size_t, 3> points{};
    std::size_t from = kPositionColumn;
    for (std::size_t& point : points) {
      point = line.find('.', from);
      if (point == std::string_view::npos) {
        reader_.fail(
            "this atom line lacks three finite coordinates from column 21 on; give a .gro file in fixed columns");
      }
      from = point + 1;
    }
    width_ = points[1] - points[0];
    if (points[2] - points[1] != width_) reader_.fail("the decimal points are unevenly spaced; write fixed columns");
  }

  [[nodiscard]] Vec3d read_vector(std::size_t column, std::string_view what, int number) const {
    if (reader_.line().size() < column + 3 * width_) {
      reader_.fail(
          fmt::format("the line is too short for the {} of atom {} of {}; check the atom count and the columns", what,
                      number + 1, atoms_));
    }
    return vector_in_columns(reader_, column, width_, what, number);
  }

  void read_box() {
    if (!reader_.advance()) reader_.fail("the file ends before the box; is it truncated, or the atom count too high?");
    const std::optional<Box> box = parse_box(reader_.line());
    if (!box) {
      reader_.fail(fmt::format(
          "the box should follow the {} atoms, as 3 or 9 finite numbers; check it and the atom count", atoms_));
    }
    state_.box = *box;
    if (use_ == Use::kFrame && state_.box == Box{}) return;
    if (!is_upright(state_.box)) reader_.fail(kFlatBox);
  }

  void report(Messages& messages) {
    names_.report(messages);
    if (without_velocity_ > 0 && !state_.velocities.empty()) {
      messages.warn(first_without_velocity_,
                    fmt::format("only some atoms have velocities; the other {} start at rest", without_velocity_));
    }
  }

  LineReader& reader_;
  NameCheck names_;
  Use use_;
  int atoms_;
  std::size_t width_ = 0;
  State state_;
  int without_velocity_ = 0;
  Location first_without_velocity_;
};

}  // namespace

std::int64_t gro_atom_count(const LineReader& lines) {
  const auto words = split_words(lines.line());
  const auto count = words.empty() ? std::nullopt : parse_integer(words.front());
  if (!count) lines.fail(fmt::format("{} is not an atom count; give a .gro file", excerpt(trim(lines.line()))));
  return *count;
}

State read_gro_frame(LineReader& lines, const System& system, Messages& messages) {
  return GroReader(lines, system, GroReader::Use::kFrame).read(system.atom_count(), messages);
}

State read_gro(const std::filesystem::path& path, const System& system, Messages& messages) {
  LineReader lines(path);
  if (!lines.advance() || !lines.advance()) lines.fail("the file ends before the atom count; give a .gro file");
  check_atom_count(gro_atom_count(lines), system.atom_count(), lines.where());
  // The file's size bounds the atoms that it really has.
  const std::size_t most_atoms = std::filesystem::file_size(path) / kPositionColumn;
  State state = GroReader(lines, system, GroReader::Use::kStart).read(most_atoms, messages);
  while (lines.advance()) {
    if (trim(lines.line()).empty()) continue;
    messages.warn(lines.where(), "text follows the box; only the first frame is used");
    break;
  }
  return state;
}

}  // namespace tessera
