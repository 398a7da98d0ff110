#pragma once

#include "formats/gromacs/mdp.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

// Empty if no axis has a field.
std::optional<ElectricField> electric_field(const Mdp& mdp);

}  // namespace tessera
