#pragma once

#include <cstddef>
#include <string_view>

namespace tessera {

// What precedes the bits of a compressed XTC frame: the precision, the least and the greatest integer coordinates, the
// bits for a small difference, and the number of bytes.
inline constexpr std::size_t kXtcPackingBytes = 36;

// Whether the bits hold exactly this many atoms. chemfiles takes that on trust, and would leave its buffers.
bool is_sound_xtc_packing(std::string_view packing, std::string_view bits, std::size_t atoms);

}  // namespace tessera
