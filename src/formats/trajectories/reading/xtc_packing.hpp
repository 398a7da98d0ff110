// chemfiles takes three times as long over a frame, and trusts the bits of a damaged one.
#pragma once

#include <span>
#include <string_view>

#include "core/vec3.hpp"

namespace tessera {

// The precision, the lowest and the highest position, the bits of the first small difference, and the bytes of bits.
inline constexpr std::size_t kXtcPackingBytes = 36;

// Gives the very floats that GROMACS reads. Returns false unless the bits hold exactly these many positions.
bool unpack_xtc(std::string_view packing, std::string_view bytes, std::span<Vec3d> positions);

}  // namespace tessera
