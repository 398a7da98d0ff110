// A TRR frame is a header and plain arrays.
#pragma once

#include <array>
#include <string_view>

namespace tessera::trr {

// It follows the magic number.
inline constexpr std::string_view kVersion{"\0\0\0\15\0\0\0\14GMX_trn_file", 20};

// In the file's order. The header has the size of each in bytes, which is 0 if the frame lacks it.
enum Block { kInput, kEnergies, kBox, kVirial, kPressure, kTopology, kSymbols, kX, kV, kF, kBlocks };
using Sizes = std::array<std::size_t, kBlocks>;

}  // namespace tessera::trr
