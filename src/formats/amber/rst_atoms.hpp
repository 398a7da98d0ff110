#pragma once

#include <vector>

#include "formats/amber/namelist.hpp"
#include "formats/amber/prmtop.hpp"
#include "formats/messages.hpp"

namespace tessera::amber {

// The points of a &rst record, each as its sorted atoms: one for an entry of iat, or the group that a negative entry
// asks for. Empty for the record that ends the list. Throws InputError.
std::vector<std::vector<int>> restrained_points(const Namelist& record, const Prmtop& prmtop, Messages& messages);

}  // namespace tessera::amber
