// chemfiles takes twice as long over a frame, and can write one only into a file that it maps.
#pragma once

#include <span>
#include <vector>

#include "formats/files/big_endian.hpp"
#include "formats/trajectories/xtc_layout.hpp"

namespace tessera {

// Compresses positions as XTC has them. It keeps its memory from frame to frame.
class XtcPacker {
 public:
  // Returns false if the positions' multiples of the precision do not fit the format.
  bool pack(std::span<const Vec3d> positions, float precision, BigEndian& out);

 private:
  std::vector<Vec3i> points_;
  std::vector<std::uint32_t> words_;
};

}  // namespace tessera
