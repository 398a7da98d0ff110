#include "formats/gromacs/rigid_parts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tessera {

void RigidParts::add_constraint(const TermLine& term) {
  const std::array atoms{term.atoms[0], term.atoms[1]};
  const double length = term.parameters.values[0];
  if (length <= 0) term.line->fail(fmt::format("the constraint's length is {}; make it positive", length));
  const auto [entry, is_new] = lengths_.try_emplace(std::minmax(atoms[0], atoms[1]), length);
  if (entry->second != length) {
    term.line->fail(
        fmt::format("these atoms are already constrained to {} nm; remove one of the lines", entry->second));
  }
  for (const int atom : atoms) make_rigid(atom, Rigidity::kConstrained, *term.line);
  if (is_new) molecule_.constraints.push_back({atoms, length});
}

void RigidParts::add_water(std::array<int, 3> atoms, WaterGeometry geometry, const TopologyLine& line) {
  if (geometry.hydrogen_hydrogen <= 0 || geometry.hydrogen_hydrogen >= 2 * geometry.oxygen_hydrogen) {
    line.fail("these distances make no triangle; give O-H, then H-H, in nm");
  }
  if (molecule_.atoms[atoms[1]].mass != molecule_.atoms[atoms[2]].mass) {
    line.fail("the two hydrogens differ in mass; make them equal, or use [ constraints ]");
  }
  for (const int atom : atoms) make_rigid(atom, Rigidity::kSettled, line);
  molecule_.rigid_waters.push_back({atoms, geometry});
}

void RigidParts::make_rigid(int atom, Rigidity how, const TopologyLine& line) {
  if (molecule_.atoms[atom].mass == 0) {
    line.fail(fmt::format("atom {} has no mass, so it cannot be constrained; remove this line", atom + 1));
  }
  const Rigidity before = std::exchange(rigidity_[atom], how);
  if (before == Rigidity::kSettled || (how == Rigidity::kSettled && before != Rigidity::kFree)) {
    line.fail(fmt::format("atom {} is in [ settles ] and in another constraint; remove one of them", atom + 1));
  }
}

}  // namespace tessera
