// AMBER's atom masks, such as ":1-20@CA,C,N & !:WAT".
#pragma once

#include <span>
#include <vector>

#include "formats/amber/mask_list.hpp"
#include "formats/amber/prmtop.hpp"

namespace tessera::amber {

// For each atom, whether the mask matches it. Distances are between `positions`. Throws InputError.
std::vector<bool> select_atoms(const MaskSource& mask, const Prmtop& prmtop, std::span<const Vec3d> positions);

}  // namespace tessera::amber
