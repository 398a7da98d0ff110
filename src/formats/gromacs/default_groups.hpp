// The index groups that GROMACS makes from residue and atom names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/gromacs/residue_types.hpp"
#include "model/system.hpp"

namespace tessera {

// The atoms of the group, in order; empty if the system has no such group. Case is ignored.
std::vector<int> default_group(const System& system, std::string_view name, const ResidueTypes& types);

// As GROMACS spells a name that may be in another case.
std::string_view default_group_spelling(const System& system, std::string_view name);

// The groups that are not empty.
std::vector<std::string> default_group_names(const System& system, const ResidueTypes& types);

}  // namespace tessera
