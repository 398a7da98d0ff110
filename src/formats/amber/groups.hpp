// The groups that follow an mdin's namelists.
#pragma once

#include <span>
#include <vector>

#include "formats/amber/namelist.hpp"
#include "formats/amber/prmtop.hpp"

namespace tessera::amber {

struct RestraintGroup {
  double weight;
  std::vector<int> atoms;
  Location where;
};

// Both throw InputError.
std::vector<RestraintGroup> read_groups(std::span<const TextLine> lines, const Prmtop& prmtop);
// The belly's have no weights. If the restraints have groups too, those come first.
std::vector<RestraintGroup> read_belly_groups(std::span<const TextLine> lines, const Prmtop& prmtop,
                                              bool follow_restraints);

}  // namespace tessera::amber
