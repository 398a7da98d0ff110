#pragma once

#include "decomposition/mesh/block_pieces.hpp"
#include "decomposition/mesh/stray_charges.hpp"
#include "decomposition/route.hpp"

namespace tessera {

// Adds to each rank's block the integer charges that the others have spread on it. A stray travels as its index in the
// mesh and its charge. Nothing comes back, so the caller must see to it that no rank packs again before all have
// unpacked.
template <class B>
class BlockExchange {
 public:
  using Int = typename B::Precision::Int;
  using Stream = typename B::Stream;

  explicit BlockExchange(Transport& transport) : route_(transport) {}

  // All ranks call this, and the three stages in order.
  void plan(Stream& stream, const std::vector<MeshBlock>& blocks, int rank) {
    own_ = blocks[rank];
    const BlockParcels exports = exports_of(blocks, rank);
    const BlockParcels imports = imports_of(blocks, rank);
    route_.plan(stream, exports.parcels, imports.parcels);
    exports_.plan(stream, exports.pieces);
    imports_.plan(stream, imports.pieces);
    strays_.resize(own_.stray_capacity);
  }

  void list_strays(Stream& stream, const Int* charges, Faults faults) {
    if (own_.core.size() < own_.block.size())
      stream.for_each(own_.block.size() / kPointsPerRun, ListStrays<Int>{charges, own_, strays_.data(), faults});
  }

  void send(Stream& stream, const Int* charges) {
    const int* strays = strays_.data();
    const MeshPatch block = own_.block;
    const Outbox<MeshRun<Int>> outgoing = route_.outgoing();
    const PieceRuns runs = exports_.runs();
    route_.send(stream, route_.outgoing_size(), [=] HOST_DEVICE(int run) {
      MeshRun<Int> packed{};
      const auto pack_point = [&](int i, int index) { packed.values[i] = charges[index]; };
      runs.visit(run, pack_point, [&](int first) {
        UNROLL for (int i = 0; i < kStraysPerRun; ++i) {
          const int index = strays[first + i] - 1;
          if (index < 0) continue;
          packed.values[2 * i] = block.index_in_mesh(index);
          packed.values[2 * i + 1] = charges[index];
        }
      });
      outgoing[run] = packed;
    });
  }

  // It also clears the list of strays.
  void receive(Stream& stream, Int* charges) {
    const MeshPatch block = own_.block;
    const int stray_capacity = own_.stray_capacity;
    const int received = route_.incoming_size();
    int* strays = strays_.data();
    const MeshRun<Int>* incoming = route_.incoming();
    const PieceRuns runs = imports_.runs();
    route_.receive(stream, std::max(received, stray_capacity), [=] HOST_DEVICE(int run) {
      if (run < stray_capacity) strays[run] = 0;
      if (run >= received) return;
      const MeshRun<Int> packed = incoming[run];
      const auto add_point = [&](int i, int index) {
        if (packed.values[i] != 0) atomic_add(charges[index], packed.values[i]);
      };
      runs.visit(run, add_point, [&](int /*first*/) {
        UNROLL for (int i = 0; i < kStraysPerRun; ++i) {
          Vec3i point = point_at(static_cast<int>(packed.values[2 * i]), block.points);
          if (block.locate(point, 1)) add_point(2 * i + 1, index_of(point, block.extent));
        }
      });
    });
  }

 private:
  Route<B, MeshRun<Int>> route_;
  BlockPieces<B> exports_, imports_;
  MeshBlock own_{};
  typename B::template Buffer<int> strays_;
};

}  // namespace tessera
