#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <system_error>

#include "formats/gromacs/gro.hpp"

namespace tessera {
namespace {

constexpr std::size_t kLabelWidth = 5;
constexpr std::int64_t kLabelWrap = 100'000;
constexpr std::size_t kUsualFieldWidth = 8;
constexpr int kPositionDecimals = 3;
constexpr int kVelocityDecimals = 4;

std::size_t width_needed(const std::vector<Vec3d>& vectors, int decimals) {
  double lowest = 0;
  double highest = 0;
  for (const Vec3d v : vectors) {
    lowest = std::min({lowest, v.x, v.y, v.z});
    highest = std::max({highest, v.x, v.y, v.z});
  }
  return std::max(fmt::formatted_size("{:.{}f}", lowest, decimals), fmt::formatted_size("{:.{}f}", highest, decimals));
}

bool all_finite(const std::vector<Vec3d>& vectors) {
  return std::ranges::all_of(vectors, [](Vec3d v) { return std::isfinite(v.x + v.y + v.z); });
}

// A minus sign takes one of the five columns.
std::int64_t wrapped(std::int64_t number) { return number % (number < 0 ? kLabelWrap / 10 : kLabelWrap); }

bool is_single_residue(const MoleculeType& molecule) {
  const Atom& first = molecule.atoms.front();
  return std::ranges::all_of(molecule.atoms, [&](const Atom& atom) {
    return atom.residue_number == first.residue_number && atom.residue_name == first.residue_name;
  });
}

// As in GROMACS, chains keep their residue numbers, and molecules of one residue count on from the highest of them.
int highest_chain_residue(const System& system) {
  int highest = 0;
  for (const MoleculeType& molecule : system.molecule_types) {
    if (is_single_residue(molecule)) continue;
    for (const Atom& atom : molecule.atoms) highest = std::max(highest, atom.residue_number);
  }
  return highest;
}

// Readers count bytes, where fmt's padding would count characters.
void append_labels(std::string& line, std::int64_t residue, const Atom& atom, int number) {
  const std::string_view residue_name = std::string_view(atom.residue_name).substr(0, kLabelWidth);
  const std::string_view name = std::string_view(atom.name).substr(0, kLabelWidth);
  fmt::format_to(std::back_inserter(line), "{:5}{}{:{}}{}{:5}", wrapped(residue), residue_name, "",
                 2 * kLabelWidth - residue_name.size() - name.size(), name, wrapped(number + 1));
}

void append_vector(std::string& line, Vec3d v, std::size_t width, int decimals) {
  fmt::format_to(std::back_inserter(line), "{0:{3}.{4}f}{1:{3}.{4}f}{2:{3}.{4}f}", v.x, v.y, v.z, width, decimals);
}

void write_atoms(std::ostream& out, const System& system, const State& state) {
  // Readers take the width from the decimal points, so one large value widens every field.
  const std::size_t width = std::max({kUsualFieldWidth, width_needed(state.positions, kPositionDecimals),
                                      width_needed(state.velocities, kVelocityDecimals)});
  std::string line;
  for_each_numbered_atom(system, [&](const Atom& atom, int number, std::int64_t residue) {
    line.clear();
    append_labels(line, residue, atom, number);
    append_vector(line, state.positions[number], width, kPositionDecimals);
    if (!state.velocities.empty()) append_vector(line, state.velocities[number], width, kVelocityDecimals);
    out << line << '\n';
  });
}

void write_box(std::ostream& out, const Box& box) {
  const auto& [a, b, c] = box.vectors;
  const std::array diagonal{a.x, b.y, c.z};
  const std::array skew{a.y, a.z, b.x, b.z, c.x, c.y};
  out << fmt::format(" {:9.5f}", fmt::join(diagonal, " "));
  if (skew != decltype(skew){}) out << fmt::format(" {:9.5f}", fmt::join(skew, " "));
  out << '\n';
}

}  // namespace

std::int64_t gro_residue_number(const System& system, int atom) {
  std::int64_t counted_residue = highest_chain_residue(system);
  std::int64_t number = 0;
  system.for_each_molecule([&](const MoleculeType& molecule, int first) {
    if (first > atom) return;
    const std::size_t within = std::min<std::size_t>(atom - first, molecule.atoms.size() - 1);
    number = is_single_residue(molecule) ? ++counted_residue : molecule.atoms[within].residue_number;
  });
  return number;
}

void for_each_numbered_atom(const System& system, const std::function<void(const Atom&, int, std::int64_t)>& visit) {
  std::int64_t counted_residue = highest_chain_residue(system);
  system.for_each_molecule([&](const MoleculeType& molecule, int number) {
    const bool is_counted = is_single_residue(molecule);
    if (is_counted) ++counted_residue;
    for (const Atom& atom : molecule.atoms) visit(atom, number++, is_counted ? counted_residue : atom.residue_number);
  });
}

void write_gro(const std::filesystem::path& path, const System& system, const State& state) {
  if (!all_finite(state.positions) || !all_finite(state.velocities)) {
    throw std::runtime_error(path.string() + ": not written, since a position or velocity is not finite");
  }
  std::ofstream out(path);
  if (out) {
    out << fmt::format("{}\n{:5}\n", system.title, system.atom_count());
    write_atoms(out, system, state);
    write_box(out, state.box);
    out.close();
  }
  if (!out) throw std::system_error(errno, std::generic_category(), path.string() + ": cannot be written");
}

}  // namespace tessera
