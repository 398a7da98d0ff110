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

// Throws InputError.
std::vector<RestraintGroup> read_groups(std::span<const TextLine> lines, const Prmtop& prmtop);

}  // namespace tessera::amber
