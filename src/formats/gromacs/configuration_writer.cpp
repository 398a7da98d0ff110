#include <fmt/format.h>

#include <algorithm>

#include "formats/amber/cell.hpp"
#include "formats/amber/units.hpp"
#include "formats/files/output_file.hpp"
#include "formats/gromacs/configuration.hpp"
#include "formats/gromacs/gro.hpp"

namespace tessera {
namespace {

// Readers count bytes, where fmt's padding would count characters.
std::string in_field(std::string text, std::size_t width) {
  text.resize(width, ' ');
  return text;
}

// A minus sign takes one of the columns.
std::int64_t wrapped(std::int64_t number, std::int64_t period) { return number % (number < 0 ? period / 10 : period); }

std::string pdb_text(const System& system, const State& state) {
  constexpr std::size_t kPositionWidth = 24;
  const amber::Cell cell = amber::cell_of(state.box);
  std::string text = fmt::format("TITLE     {}\nCRYST1{:9.3f}{:7.2f} P 1           1\nMODEL        1\n", system.title,
                                 fmt::join(cell.lengths, ""), fmt::join(cell.angles, ""));
  for_each_numbered_atom(system, [&](const Atom& atom, int number, std::int64_t residue) {
    const Vec3d x = 1 / amber::kAngstrom * state.positions[number];
    const std::string position = fmt::format("{:8.3f}{:8.3f}{:8.3f}", x.x, x.y, x.z);
    if (position.size() > kPositionWidth)
      throw std::runtime_error(fmt::format("atom {} lies too far out for a PDB file; write a .gro file", number + 1));
    text += fmt::format("ATOM  {:5} {} {} {:4}    {}  1.00  0.00\n", wrapped(number + 1, 100'000),
                        in_field(atom.name.size() < 4 ? ' ' + atom.name : atom.name, 4), in_field(atom.residue_name, 4),
                        wrapped(residue, 10'000), position);
  });
  return text + "TER\nENDMDL\n";
}

std::string g96_block(std::string_view name, const System& system, const std::vector<Vec3d>& vectors) {
  if (vectors.empty()) return "";
  std::string text = fmt::format("{}\n", name);
  for_each_numbered_atom(system, [&](const Atom& atom, int number, std::int64_t residue) {
    const Vec3d v = vectors[number];
    text += fmt::format("{:5} {} {}{:7}{:15.9f}{:15.9f}{:15.9f}\n", wrapped(residue, 100'000),
                        in_field(atom.residue_name, 5), in_field(atom.name, 5), wrapped(number + 1, 10'000'000), v.x,
                        v.y, v.z);
  });
  return text + "END\n";
}

std::string g96_text(const System& system, const State& state) {
  const auto& [a, b, c] = state.box.vectors;
  const std::array box{a.x, b.y, c.z, a.y, a.z, b.x, b.z, c.x, c.y};
  return fmt::format("TITLE\n{}\nEND\n{}{}BOX\n{:15.9f}\nEND\n", system.title,
                     g96_block("POSITION", system, state.positions), g96_block("VELOCITY", system, state.velocities),
                     fmt::join(box, ""));
}

}  // namespace

void write_configuration(const std::filesystem::path& path, std::string_view extension, const System& system,
                         const State& state) {
  if (extension != ".pdb" && extension != ".g96") return write_gro(path, system, state);
  const std::string text = extension == ".pdb" ? pdb_text(system, state) : g96_text(system, state);
  OutputFile(path, OutputFile::Contents::kDiscard).append(text);
}

}  // namespace tessera
