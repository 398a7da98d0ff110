// By its columns. chemfiles would guess bonds for every atom, and could not name the line of a fault.
#include "formats/amber/cell_box.hpp"
#include "formats/amber/units.hpp"
#include "formats/gromacs/atom_names.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

Box cell_in(const LineReader& lines) {
  const Vec3d lengths = vector_in_columns(lines, 6, 9, "cell");
  // The format's way to say that there is none.
  if (lengths == Vec3d{1, 1, 1}) return {};
  return amber::box_of(lengths, vector_in_columns(lines, 33, 7, "cell"), lines.where());
}

}  // namespace

State read_pdb(const std::filesystem::path& path, const System& system, Messages& messages) {
  State state;
  NameCheck names(system);
  LineReader lines(path);
  bool has_ended = false;
  while (lines.advance()) {
    const std::string_view line = lines.line();
    if (line.starts_with("ENDMDL")) has_ended = true;
    if (line.starts_with("CRYST1") && (!has_ended || state.box == Box{})) state.box = cell_in(lines);
    if (!line.starts_with("ATOM") && !line.starts_with("HETATM")) continue;
    if (has_ended) {
      messages.warn(lines.where(), "another model follows; only the first is used");
      break;
    }
    state.positions.push_back(amber::kAngstrom * vector_in_columns(lines, 30, 8, "position", state.positions.size()));
    names.compare(trim(line.substr(12, 4)), lines.where());
  }
  check_atom_count(std::ssize(state.positions), system.atom_count(), {path.string()});
  names.report(messages);
  return state;
}

}  // namespace tessera
