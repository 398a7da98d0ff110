#pragma once

#include "decomposition/mesh/mesh_blocks.hpp"

namespace tessera {

// The runs of several pieces, numbered as one array.
struct PieceRuns {
  const BlockPiece* pieces;
  const int* starts;
  int count;

  // Calls on_point(place in the run, index in the block) for each of a run's points, or on_strays(number of the first).
  template <class OnPoint, class OnStrays>
  HOST_DEVICE void visit(int run, OnPoint on_point, OnStrays on_strays) const {
    const int number = lower_bound_index(starts, count, run + 1) - 1;
    const MeshPatch points = pieces[number].points;
    const int place = run - starts[number];
    if (points.size() == 0) return on_strays(place * kStraysPerRun);
    UNROLL for (int i = 0; i < kPointsPerRun; ++i) {
      if (place * kPointsPerRun + i < points.size()) on_point(i, points.index_in_mesh(place * kPointsPerRun + i));
    }
  }
};

// The memory behind PieceRuns.
template <class B>
class BlockPieces {
 public:
  void plan(typename B::Stream& stream, const std::vector<BlockPiece>& pieces) {
    std::vector<int> starts{0};
    for (const BlockPiece& piece : pieces) starts.push_back(starts.back() + piece.runs);
    stream.upload(pieces, pieces_);
    stream.upload(starts, starts_);
  }

  [[nodiscard]] PieceRuns runs() const { return {pieces_.data(), starts_.data(), static_cast<int>(pieces_.size())}; }

 private:
  typename B::template Buffer<BlockPiece> pieces_;
  typename B::template Buffer<int> starts_;
};

}  // namespace tessera
