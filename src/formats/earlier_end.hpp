#pragma once

#include <filesystem>

#include "formats/messages.hpp"
#include "model/state.hpp"

namespace tessera {

// Where an earlier run ended, at full precision: from its checkpoint, a .cpt, or the last frame of a .trr that has
// velocities. Throws InputError.
State read_earlier_end(const std::filesystem::path& path, int atoms, Messages& messages);

}  // namespace tessera
