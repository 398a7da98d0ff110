#pragma once

#include <span>
#include <vector>

#include "formats/gromacs/section.hpp"
#include "model/system.hpp"

namespace tessera {

struct RestraintLine {
  PositionRestraint restraint;  // on an atom of the molecule, and without a reference
  Location where;
};

inline constexpr int kFlatBottomGeometries = 8;

// The geometries count from 1, and a negative radius keeps the atom outside.
PositionRestraint flat_bottomed_restraint(int atom, int geometry, double radius, double stiffness);

inline bool holds_in_some_state(const PositionRestraint& restraint) {
  return restraint.stiffness != Vec3d{} || restraint.stiffness_change != Vec3d{};
}

RestraintLine read_position_restraint(const Fields& fields, int atom_count);

// Those of every molecule, from the `lines` of each molecule type and a reference for each atom of the system.
std::vector<PositionRestraint> place_position_restraints(const System& system,
                                                         std::span<const std::vector<RestraintLine>> lines,
                                                         std::span<const Vec3d> references);

}  // namespace tessera
