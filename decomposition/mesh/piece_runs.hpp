#pragma once

#include <vector>

#include "physics/mesh.hpp"

namespace tessera {

// A part of a parcel: a box of points, or a list of strays.
struct MeshPiece {
  MeshPatch points;  // as a patch of the grid that it is packed from or added to; empty for the strays
  int runs;
  int first = 0;  // the point or run at which that grid or list starts, if it lies among those received
};

// The runs of several pieces, numbered as one array.
struct PieceRuns {
  static constexpr int kNoPoint = -1;

  // Each run's indices in the grid. A run of strays has no first point, and then its number in their list.
  const MeshRun<int>* indices;
  int size;

  // Calls on_point(place in the run, index in the grid) for each of a run's points, or on_strays(number).
  template <class OnPoint, class OnStrays>
  HOST_DEVICE void visit(int run, OnPoint on_point, OnStrays on_strays) const {
    const MeshRun<int> own = indices[run];
    if (own.values[0] == kNoPoint) return on_strays(own.values[1]);
    UNROLL for (int i = 0; i < kPointsPerRun; ++i) {
      if (own.values[i] != kNoPoint) on_point(i, own.values[i]);
    }
  }

  template <class OnPoint>
  HOST_DEVICE void visit(int run, OnPoint on_point) const {
    visit(run, on_point, [](int /*strays*/) {});
  }
};

// The memory behind PieceRuns. Working the indices out takes longer than moving the points, so it is done once.
template <class B>
class PieceTable {
 public:
  void plan(typename B::Stream& stream, const std::vector<MeshPiece>& given) {
    std::vector<int> given_starts{0};
    for (const MeshPiece& piece : given) given_starts.push_back(given_starts.back() + piece.runs);
    stream.upload(given, pieces_);
    stream.upload(given_starts, starts_);
    indices_.resize(given_starts.back());

    const MeshPiece* pieces = pieces_.data();
    const int* starts = starts_.data();
    const auto count = static_cast<int>(given.size());
    MeshRun<int>* indices = indices_.data();
    stream.for_each(given_starts.back(), [=] HOST_DEVICE(int run) {
      const int number = lower_bound_index(starts, count, run + 1) - 1;
      const auto [points, runs, first] = pieces[number];
      const int place = run - starts[number];
      for (int i = 0; i < kPointsPerRun; ++i) {
        const int point = place * kPointsPerRun + i;
        indices[run].values[i] = point < points.size() ? first + points.index_in_mesh(point) : PieceRuns::kNoPoint;
      }
      if (points.size() == 0) indices[run].values[1] = first + place;
    });
  }

  [[nodiscard]] PieceRuns runs() const { return {indices_.data(), static_cast<int>(indices_.size())}; }

 private:
  typename B::template Buffer<MeshPiece> pieces_;
  typename B::template Buffer<int> starts_;
  typename B::template Buffer<MeshRun<int>> indices_;
};

}  // namespace tessera
