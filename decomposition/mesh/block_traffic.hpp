// What the ranks of a two-level mesh send each other. Charges that several ranks of another node need cross the network
// once, to a rank there that passes them on.
#pragma once

#include "comm/transport.hpp"
#include "decomposition/mesh/mesh_blocks.hpp"

namespace tessera {

// A part of a parcel: a box of a core's points, or the sender's list of strays.
struct BlockPiece {
  MeshPatch points;  // as a patch of the grid that it is packed from or added to; empty for the strays
  int runs;
  int first = 0;  // the point or stray at which that grid or list starts, if it lies among those received
};

// One rank's parcels in one direction. Their sizes count runs.
struct BlockParcels {
  std::vector<Parcel> parcels;
  std::vector<BlockPiece> pieces;
};

struct BlockTraffic {
  BlockParcels exports;
  BlockParcels imports;  // the parcels to pass on come last, and have no pieces here
  BlockParcels passed_on, passed_here;
  bool passes_on = false;  // whether any rank may
};

BlockTraffic block_traffic(const std::vector<MeshBlock>& blocks, const Nodes& nodes, int rank);

}  // namespace tessera
