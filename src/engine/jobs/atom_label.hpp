#pragma once

#include <string>

#include "formats/inputs.hpp"

namespace tessera {

// For messages: "atom 9 (HW2 of SOL 3)". It takes time linear in the atoms.
std::string atom_label(const Inputs& inputs, int wanted);

}  // namespace tessera
