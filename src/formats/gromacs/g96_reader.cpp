// Blocks of lines, each from a keyword to END.
#include <fmt/core.h>

#include <set>

#include "formats/gromacs/atom_names.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::size_t kLabelsWidth = 24;  // which the reduced blocks lack
constexpr std::size_t kFieldWidth = 15;

bool advance_past_comments(LineReader& lines) {
  while (lines.advance()) {
    if (!trim(lines.line()).empty() && !lines.line().starts_with('#')) return true;
  }
  return false;
}

void read_line(const LineReader& lines, std::string_view block, State& state, NameCheck& names) {
  const std::size_t column = block.ends_with("RED") ? 0 : kLabelsWidth;
  if (block == "POSITION" || block == "POSITIONRED") {
    state.positions.push_back(vector_in_columns(lines, column, kFieldWidth, "position", state.positions.size()));
    if (column > 0) names.compare(trim(lines.line().substr(12, 5)), lines.where());
  } else if (block == "VELOCITY" || block == "VELOCITYRED") {
    state.velocities.push_back(vector_in_columns(lines, column, kFieldWidth, "velocity", state.velocities.size()));
  } else if (block == "BOX") {
    const std::optional<Box> box = parse_box(lines.line());
    if (!box) lines.fail("the box is not 3 or 9 finite numbers; correct it");
    state.box = *box;
  }
}

}  // namespace

State read_g96(const std::filesystem::path& path, const System& system, Messages& messages) {
  State state;
  NameCheck names(system);
  std::set<std::string> seen;
  for (LineReader lines(path); advance_past_comments(lines);) {
    const std::string block(trim(lines.line()));
    if (!seen.insert(block).second) {
      messages.warn(lines.where(), "another frame follows; only the first is used");
      break;
    }
    while (true) {
      if (!advance_past_comments(lines))
        lines.fail(fmt::format("the file ends within the block {}; is it truncated?", excerpt(block)));
      if (trim(lines.line()) == "END") break;
      read_line(lines, block, state, names);
    }
  }
  check_atom_count(std::ssize(state.positions), system.atom_count(), {path.string()});
  if (!state.velocities.empty() && state.velocities.size() != state.positions.size())
    throw InputError({path.string()}, "only some atoms have velocities; give all of them, or none");
  names.report(messages);
  return state;
}

}  // namespace tessera
