#pragma once

#include "decomposition/mesh/block_traffic.hpp"

namespace tessera {

// The runs of several pieces, numbered as one array.
struct PieceRuns {
  const BlockPiece* pieces;
  const int* starts;
  int count;
  int size;  // in runs

  // Calls on_point(place in the run, index in the grid) for each of a run's points, or on_strays(number of the first).
  template <class OnPoint, class OnStrays>
  HOST_DEVICE void visit(int run, OnPoint on_point, OnStrays on_strays) const {
    const int number = lower_bound_index(starts, count, run + 1) - 1;
    const BlockPiece piece = pieces[number];
    const int place = run - starts[number];
    if (piece.points.size() == 0) return on_strays(piece.first + place * kStraysPerRun);
    for_points_from<kPointsPerRun>(piece.points, place * kPointsPerRun,
                                   [&](int i, int index) { on_point(i, piece.first + index); });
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
    size_ = starts.back();
  }

  [[nodiscard]] PieceRuns runs() const {
    return {pieces_.data(), starts_.data(), static_cast<int>(pieces_.size()), size_};
  }

 private:
  typename B::template Buffer<BlockPiece> pieces_;
  typename B::template Buffer<int> starts_;
  int size_ = 0;
};

}  // namespace tessera
