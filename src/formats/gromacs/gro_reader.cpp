#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/gromacs/atom_names.hpp"
#include "formats/gromacs/gro.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::size_t kLabelWidth = 5;  // of residue number, residue name, atom name and atom number
constexpr std::size_t kAtomNameColumn = 2 * kLabelWidth;
constexpr std::size_t kPositionColumn = 4 * kLabelWidth;
constexpr double kMaxMagnitude = 1e6;
// The least volume, as a share of that of a rectangular box with the same edges.
constexpr double kMinBoxFullness = 1e-6;

// Counts atoms with some oddity, and remembers the first.
struct Oddity {
  int count = 0;
  Location first;
  std::string detail;
};

// The atoms and the box of one frame.
class GroReader {
 public:
  // A run's start needs velocities and a box, and a trajectory's frame neither.
  enum class Use { kStart, kFrame };

  GroReader(LineReader& reader, Use use) : reader_(reader), use_(use) {}

  State read(const System& system, std::size_t most_atoms, Messages& messages) {
    atoms_ = system.atom_count();
    state_.positions.reserve(std::min<std::size_t>(atoms_, most_atoms));
    system.for_each_atom([&](const Atom& atom, int number) { read_atom(atom, number); });
    read_box();
    if (!state_.velocities.empty()) state_.velocities.resize(state_.positions.size());
    report(messages);
    return std::move(state_);
  }

 private:
  void read_atom(const Atom& atom, int number) {
    if (!reader_.advance()) {
      reader_.fail(fmt::format("the file ends after {} of {} atoms; is it truncated?", number, atoms_));
    }
    if (number == 0) measure_field_width();
    state_.positions.push_back(read_vector(kPositionColumn, "position", number));
    if (use_ == Use::kStart) read_velocity(number);

    const std::string_view name = trim(reader_.line().substr(kAtomNameColumn, kLabelWidth));
    if (!are_alike_atom_names(name, atom.name) && misnamed_.count++ == 0) {
      misnamed_.first = reader_.where();
      misnamed_.detail = fmt::format("atom {} is {} here and {} in the topology", number + 1, name, atom.name);
    }
  }

  void read_velocity(int number) {
    const std::size_t velocity_column = kPositionColumn + 3 * width_;
    if (!trim(reader_.line().substr(velocity_column)).empty()) {
      state_.velocities.reserve(state_.positions.capacity());
      state_.velocities.resize(number);
      state_.velocities.push_back(read_vector(velocity_column, "velocity", number));
    } else if (without_velocity_.count++ == 0) {
      without_velocity_.first = reader_.where();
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
    Vec3d vector;
    for (int axis = 0; axis < 3; ++axis, column += width_) {
      const std::string_view text = trim(reader_.line().substr(column, width_));
      const auto value = parse_real(text);
      if (!value || std::abs(*value) > kMaxMagnitude) {
        reader_.fail(fmt::format("the {} of atom {} has {} in columns {} to {}; write a finite number up to {:g} there",
                                 what, number + 1, excerpt(text), column + 1, column + width_, kMaxMagnitude));
      }
      vector[axis] = *value;
    }
    return vector;
  }

  void read_box() {
    if (!reader_.advance()) reader_.fail("the file ends before the box; is it truncated, or the atom count too high?");
    const auto words = split_words(reader_.line());
    std::array<double, 9> v{};
    bool valid = words.size() == 3 || words.size() == v.size();
    for (std::size_t i = 0; valid && i < words.size(); ++i) {
      v[i] = parse_real(words[i]).value_or(NAN);
      valid = std::abs(v[i]) <= kMaxMagnitude;
    }
    if (!valid) {
      reader_.fail(fmt::format(
          "the box should follow the {} atoms, as 3 or 9 finite numbers; check it and the atom count", atoms_));
    }
    state_.box.vectors = {{{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}}};
    if (use_ == Use::kFrame && state_.box == Box{}) return;
    const auto& [a, b, c] = state_.box.vectors;
    if (std::min({v[0], v[1], v[2]}) <= 0 || state_.box.volume() <= kMinBoxFullness * norm(a) * norm(b) * norm(c)) {
      reader_.fail("the box is flat or inverted; give three independent vectors with a positive diagonal");
    }
  }

  void report(Messages& messages) {
    if (misnamed_.count > 0) {
      messages.object(Check::kAtomNames, misnamed_.first,
                      fmt::format("{} (names that differ: {}); check the order of [ molecules ]", misnamed_.detail,
                                  misnamed_.count));
    }
    if (without_velocity_.count > 0 && !state_.velocities.empty()) {
      messages.warn(without_velocity_.first, fmt::format("only some atoms have velocities; the other {} start at rest",
                                                         without_velocity_.count));
    }
  }

  LineReader& reader_;
  Use use_;
  int atoms_ = 0;
  std::size_t width_ = 0;
  State state_;
  Oddity misnamed_;
  Oddity without_velocity_;
};

}  // namespace

std::int64_t gro_atom_count(const LineReader& lines) {
  const auto words = split_words(lines.line());
  const auto count = words.empty() ? std::nullopt : parse_integer(words.front());
  if (!count) lines.fail(fmt::format("{} is not an atom count; give a .gro file", excerpt(trim(lines.line()))));
  return *count;
}

State read_gro_frame(LineReader& lines, const System& system, Messages& messages) {
  return GroReader(lines, GroReader::Use::kFrame).read(system, system.atom_count(), messages);
}

State read_gro(const std::filesystem::path& path, const System& system, Messages& messages) {
  LineReader lines(path);
  if (!lines.advance() || !lines.advance()) lines.fail("the file ends before the atom count; give a .gro file");
  if (const std::int64_t count = gro_atom_count(lines); count != system.atom_count()) {
    lines.fail(
        fmt::format("the file has {} atoms and the topology {}; correct [ molecules ], or give the matching file",
                    count, system.atom_count()));
  }
  // The file's size bounds the atoms that it really has.
  const std::size_t most_atoms = std::filesystem::file_size(path) / kPositionColumn;
  State state = GroReader(lines, GroReader::Use::kStart).read(system, most_atoms, messages);
  while (lines.advance()) {
    if (trim(lines.line()).empty()) continue;
    messages.warn(lines.where(), "text follows the box; only the first frame is used");
    break;
  }
  return state;
}

}  // namespace tessera
