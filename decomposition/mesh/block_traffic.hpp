// What the ranks of a two-level mesh send each other. Charges that several ranks of another node need cross the network
// once, to a rank there that passes them on.
#pragma once

#include "comm/transport.hpp"
#include "decomposition/mesh/mesh_blocks.hpp"
#include "decomposition/mesh/piece_runs.hpp"

namespace tessera {

// One rank's parcels in one direction. Their sizes count runs.
struct BlockParcels {
  std::vector<Parcel> parcels;
  std::vector<MeshPiece> pieces;
};

struct BlockTraffic {
  BlockParcels exports;
  BlockParcels imports;  // the parcels to pass on come last, and have no pieces here
  BlockParcels passed_on, passed_here;
  bool passes_on = false;  // whether any rank may
};

BlockTraffic block_traffic(const std::vector<MeshBlock>& blocks, const Nodes& nodes, int rank);

}  // namespace tessera
