#pragma once

#include <vector>

#include "decomposition/mesh/piece_runs.hpp"

namespace tessera {

// A row along z of one patch.
struct PatchRow {
  int first;  // among the points received
  int origin, extent;
};

// The loop body that adds up all patches at a pair of points, and hands each sum to sink(index, sum).
template <class Int, class Sink>
struct SumPatches {
  const Int* received;
  const int* starts;  // in `rows`, for each row of the mesh
  const PatchRow* rows;
  int row_length;
  Sink sink;

  HOST_DEVICE void operator()(int pair) const {
    const int mesh_row = 2 * pair / row_length;
    const int z = 2 * pair % row_length;
    std::array<Int, 2> sums{};
    for (int next = starts[mesh_row], end = starts[mesh_row + 1]; next < end; ++next) {
      const PatchRow row = rows[next];
      UNROLL for (int i = 0; i < 2; ++i) {
        const int place = z + i - row.origin + (z + i < row.origin ? row_length : 0);
        sums[i] += place < row.extent ? received[row.first + place] : 0;
      }
    }
    UNROLL for (int i = 0; i < 2; ++i) sink(2 * pair + i, sums[i]);
  }
};

// For each row of a rank's planes of the mesh, the patches that cover it. So a point collects its charges, which takes
// no atomics and no clearing.
template <class B>
class PatchSum {
 public:
  using Int = typename B::Precision::Int;

  // The pieces lie one after another, and within the planes.
  void plan(typename B::Stream& stream, const std::vector<MeshPiece>& pieces, Vec3i planes) {
    planes_ = planes;
    std::vector<std::vector<PatchRow>> by_row(planes.x * planes.y);
    int first = 0;
    for (const MeshPiece& piece : pieces) {
      const MeshPatch& patch = piece.points;
      for (int point = 0; point < patch.size(); point += patch.extent.z)
        by_row[patch.index_in_mesh(point) / planes.z].push_back({first + point, patch.origin.z, patch.extent.z});
      first += patch.size();
    }
    std::vector<int> starts{0};
    std::vector<PatchRow> rows;
    for (const std::vector<PatchRow>& covering : by_row) {
      rows.insert(rows.end(), covering.begin(), covering.end());
      starts.push_back(static_cast<int>(rows.size()));
    }
    stream.upload(starts, starts_);
    stream.upload(rows, rows_);
  }

  [[nodiscard]] int pairs() const { return product(planes_) / 2; }

  template <class Sink>
  [[nodiscard]] SumPatches<Int, Sink> loop(const Int* received, Sink sink) const {
    return {received, starts_.data(), rows_.data(), planes_.z, sink};
  }

 private:
  Vec3i planes_;
  typename B::template Buffer<int> starts_;
  typename B::template Buffer<PatchRow> rows_;
};

}  // namespace tessera
