#pragma once

#include <string_view>

#include "formats/gromacs/mdp.hpp"

namespace tessera {

bool minimises(const Mdp& mdp);
bool has_ewald_sum(const Mdp& mdp);
Stepping stepping(const Mdp& mdp);

// Whether other keys leave this one without effect, so that any value will do.
bool is_inert(const Mdp& mdp, std::string_view name);

// Objects to the settings of a method whose own key is missing.
void check_forgotten_switches(const Mdp& mdp, Messages& messages);

}  // namespace tessera
