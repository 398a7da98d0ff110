#include "formats/gromacs/configuration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/file_kind.hpp"
#include "formats/gromacs/gro.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

bool is_in_range(Vec3d v) {
  return std::abs(v.x) <= kMaxCoordinate && std::abs(v.y) <= kMaxCoordinate && std::abs(v.z) <= kMaxCoordinate;
}

}  // namespace

State read_configuration(const std::filesystem::path& path, const System& system, Messages& messages) {
  const FileKind kind = file_kind(path);
  if (kind == FileKind::kPdb) return read_pdb(path, system, messages);
  return kind == FileKind::kG96 ? read_g96(path, system, messages) : read_gro(path, system, messages);
}

void check_configuration(const State& state, const Location& where) {
  if (state.box == Box{}) throw InputError(where, "the file has no box; add one, such as with gmx editconf");
  if (!std::ranges::all_of(state.box.vectors, is_in_range) || !is_upright(state.box)) throw InputError(where, kFlatBox);
  check_vectors(state, where);
}

void check_vectors(const State& state, const Location& where) {
  for (const std::vector<Vec3d>* vectors : {&state.positions, &state.velocities}) {
    const auto bad = std::ranges::find_if_not(*vectors, is_in_range);
    if (bad == vectors->end()) continue;
    throw InputError(where, fmt::format("the {} of atom {} is beyond {:g}; did the run blow up?",
                                        vectors == &state.positions ? "position" : "velocity",
                                        bad - vectors->begin() + 1, kMaxCoordinate));
  }
}

bool is_upright(const Box& box) {
  // The least volume, as a share of that of a rectangular box with the same edges.
  constexpr double kMinFullness = 1e-6;
  const auto& [a, b, c] = box.vectors;
  return std::min({a.x, b.y, c.z}) > 0 && box.volume() > kMinFullness * norm(a) * norm(b) * norm(c);
}

std::optional<Box> parse_box(std::string_view line) {
  const auto words = split_words(line);
  std::array<double, 9> v{};
  if (words.size() != 3 && words.size() != v.size()) return std::nullopt;
  for (std::size_t i = 0; i < words.size(); ++i) {
    v[i] = parse_real(words[i]).value_or(NAN);
    if (!(std::abs(v[i]) <= kMaxCoordinate)) return std::nullopt;
  }
  return Box{{{{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}}}};
}

Vec3d vector_in_columns(const LineReader& lines, std::size_t column, std::size_t width, std::string_view what,
                        std::optional<std::size_t> atom) {
  Vec3d vector;
  for (int axis = 0; axis < 3; ++axis, column += width) {
    const std::string_view text = trim(lines.line().substr(std::min(column, lines.line().size()), width));
    const auto value = parse_real(text);
    if (!value || std::abs(*value) > kMaxCoordinate) {
      lines.fail(fmt::format("the {}{} has {} in columns {} to {}; write a finite number up to {:g} there", what,
                             atom ? fmt::format(" of atom {}", *atom + 1) : "", excerpt(text), column + 1,
                             column + width, kMaxCoordinate));
    }
    vector[axis] = *value;
  }
  return vector;
}

void check_atom_count(std::int64_t found, int atoms, const Location& where) {
  if (found == atoms) return;
  throw InputError(
      where, fmt::format("the file has {} atoms and the topology {}; correct [ molecules ], or give the matching file",
                         found, atoms));
}

}  // namespace tessera
