#pragma once

#include "formats/inputs.hpp"

namespace tessera {

// The atoms that a text selects in the language of the inputs' family: an index group in its order, or a mask. `inputs`
// have been read from `files`, and get its notes and warnings. Throws InputError, also if there are no such atoms.
std::vector<int> select_atoms(const std::string& text, const InputFiles& files, Inputs& inputs);

}  // namespace tessera
