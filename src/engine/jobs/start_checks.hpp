#pragma once

#include "formats/inputs.hpp"

namespace tessera {

// Throws InputError, naming the atoms, if the starting coordinates tear a molecule apart or put two atoms that interact
// in one place. A molecule may be broken across the box. It takes time linear in the atoms.
void check_start(const Inputs& inputs, const std::filesystem::path& coordinates, Purpose purpose);

}  // namespace tessera
