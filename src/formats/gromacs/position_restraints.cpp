#include "formats/gromacs/position_restraints.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace tessera {
namespace {

constexpr int kHarmonic = 1;
constexpr int kFlatBottomed = 2;

// The axes along which each geometry of a flat bottom acts, from geometry 1 on.
constexpr std::array<Vec3d, kFlatBottomGeometries> kGeometries{{
    {1, 1, 1},  // a sphere
    {1, 1, 0},  // a cylinder along z
    {1, 0, 0},  // layers
    {0, 1, 0},
    {0, 0, 1},
    {0, 1, 1},  // cylinders along x, y and z
    {1, 0, 1},
    {1, 1, 0},
}};

}  // namespace

PositionRestraint flat_bottomed_restraint(int atom, int geometry, double radius, double stiffness) {
  return {.atom = atom,
          .reference = {},
          .stiffness = stiffness * kGeometries[geometry - 1],
          .shape = radius < 0 ? PositionRestraint::Shape::kKeepOutside : PositionRestraint::Shape::kKeepInside,
          .radius = std::abs(radius)};
}

RestraintLine read_position_restraint(const Fields& fields, int atom_count) {
  PositionRestraint restraint{.atom = fields.atom(0, atom_count), .reference = {}, .stiffness = {}};
  const int function = fields.function(1);
  if (function == kHarmonic) {
    for (int axis = 0; axis < 3; ++axis) restraint.stiffness[axis] = fields.real(2 + axis, "the force constant");
    for (int axis = 0; fields.size() >= 8 && axis < 3; ++axis)
      restraint.stiffness_change[axis] = fields.real(5 + axis, "the force constant") - restraint.stiffness[axis];
  } else if (function == kFlatBottomed) {
    const int geometry = fields.integer(2, "the geometry", 1, kFlatBottomGeometries);
    const double radius = fields.real(3, "the radius");
    restraint = flat_bottomed_restraint(restraint.atom, geometry, radius, fields.real(4, "the force constant"));
  } else {
    fields.refuse(fmt::format("function {} of [ position_restraints ]", function));
  }
  return {restraint, fields.line().where()};
}

std::vector<PositionRestraint> place_position_restraints(const System& system,
                                                         std::span<const std::vector<RestraintLine>> lines,
                                                         std::span<const Vec3d> references) {
  std::vector<PositionRestraint> placed;
  system.for_each_molecule([&](const MoleculeType& type, int first_atom) {
    for (const RestraintLine& line : lines[&type - system.molecule_types.data()]) {
      PositionRestraint& restraint = placed.emplace_back(line.restraint);
      restraint.atom += first_atom;
      restraint.reference = references[restraint.atom];
    }
  });
  return placed;
}

}  // namespace tessera
