// What ntr=1 switches on: restraints on the atoms of a mask, or of the groups that follow the namelists.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "formats/amber/mdin.hpp"
#include "formats/amber/prmtop.hpp"
#include "formats/messages.hpp"

namespace tessera::amber {

// Throws InputError, or leaves its faults with the mdin.
std::vector<PositionRestraint> position_restraints(const Mdin& mdin, const Prmtop& prmtop, const System& system,
                                                   std::span<const Vec3d> start,
                                                   const std::optional<std::filesystem::path>& reference,
                                                   Messages& messages);

}  // namespace tessera::amber
