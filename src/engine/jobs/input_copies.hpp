#pragma once

#include "comm/world.hpp"
#include "formats/inputs.hpp"

namespace tessera {

// Refuses the job if a rank has another version of a file that the root has read, since it is then unclear which is
// meant. `given` are this rank's options. All ranks call it.
void compare_copies(const World& world, const InputFiles& given, std::vector<std::filesystem::path> files);

}  // namespace tessera
