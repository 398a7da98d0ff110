#pragma once

#include <string_view>

namespace tessera {

// Whether they differ only as file formats make them: in case, by truncation, or by digits moved to the front.
bool are_alike_atom_names(std::string_view a, std::string_view b);

}  // namespace tessera
