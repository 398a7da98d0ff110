#pragma once

#include "physics/mesh_levels.hpp"

namespace tessera {

// A grid in memory, or a box inside one.
template <class T>
struct GridView {
  T* first;
  Vec3i extent;  // of the whole grid

  HOST_DEVICE T& operator[](Vec3i point) const { return first[index_of(point, extent)]; }
  [[nodiscard]] GridView from(Vec3i corner) const { return {&(*this)[corner], extent}; }
};

template <class Real>
struct StoreIn {
  GridView<Real> grid;

  HOST_DEVICE void operator()(Vec3i point, Real value) const { grid[point] = value; }
};

template <class Real>
struct alignas(2 * sizeof(Real)) RowEntry {
  int column;
  Real weight;
};

// The loop body that multiplies a grid by a matrix along one axis. An item is a point of the result.
template <int kAxis, class Real, class Source, class Sink>
struct AxisPass {
  const int* row_starts;
  const RowEntry<Real>* entries;
  Vec3i extent;
  Source source;
  Sink sink;
  const int* wanted;

  HOST_DEVICE void operator()(int item) const {
    if (wanted != nullptr && *wanted == 0) return;
    const Vec3i point = point_at(item, extent);
    const int end = row_starts[point[kAxis] + 1];
    Vec3i from = point;
    Real sum = 0;
    UNROLL_BY_EIGHT for (int i = row_starts[point[kAxis]]; i < end; ++i) {
      const RowEntry<Real> entry = entries[i];
      from[kAxis] = entry.column;
      sum = mad(entry.weight, static_cast<Real>(source[from]), sum);
    }
    sink(point, sum);
  }
};

// The pass next to the larger grid is the one along x, in which a warp reads and writes successive words.
enum class GridChange { kShrinks, kGrows };

// Applies AxisMatrices in three passes. It reads source[point], and hands the results to sink(point, value).
template <class B, GridChange kChange>
class SeparableMap {
 public:
  using Real = typename B::Precision::Real;
  using Stream = typename B::Stream;

  // The launches depend on the matrices' shapes alone.
  void plan(Stream& stream, const AxisMatrices& matrices) {
    std::vector<int> row_starts{0};
    std::vector<RowEntry<Real>> entries;
    for (int axis = 0; axis < 3; ++axis) {
      const SparseMatrix& matrix = matrices[axis];
      from_[axis] = matrix.columns;
      to_[axis] = matrix.rows;
      first_row_[axis] = static_cast<int>(row_starts.size()) - 1;
      std::vector<std::vector<RowEntry<Real>>> rows(matrix.rows);
      for (const auto& [row, column, weight] : matrix.entries) rows[row].push_back({column, static_cast<Real>(weight)});
      for (const std::vector<RowEntry<Real>>& row : rows) {
        entries.insert(entries.end(), row.begin(), row.end());
        row_starts.push_back(static_cast<int>(entries.size()));
      }
    }
    stream.upload(row_starts, row_starts_);
    stream.upload(entries, entries_);
    after_one_.resize(product(extent_after(1)));
    after_two_.resize(product(extent_after(2)));
  }

  // Given a flag in the backend's memory, the kernels do nothing unless it is set.
  template <class Source, class Sink>
  void apply(Stream& stream, Source source, Sink sink, const int* wanted = nullptr) {
    begin(stream, source, wanted);
    finish(stream, sink, wanted);
  }

  // The same in two parts.
  template <class Source>
  void begin(Stream& stream, Source source, const int* wanted = nullptr) {
    const GridView<Real> first{after_one_.data(), extent_after(1)};
    pass<0>(stream, source, StoreIn<Real>{first}, wanted);
    pass<1>(stream, first, StoreIn<Real>{{after_two_.data(), extent_after(2)}}, wanted);
  }

  template <class Sink>
  void finish(Stream& stream, Sink sink, const int* wanted = nullptr) {
    pass<2>(stream, GridView<Real>{after_two_.data(), extent_after(2)}, sink, wanted);
  }

 private:
  static constexpr int axis_of(int pass) { return kChange == GridChange::kShrinks ? pass : 2 - pass; }

  [[nodiscard]] Vec3i extent_after(int passes) const {
    Vec3i extent = from_;
    for (int pass = 0; pass < passes; ++pass) extent[axis_of(pass)] = to_[axis_of(pass)];
    return extent;
  }

  template <int kPass, class Source, class Sink>
  void pass(Stream& stream, Source source, Sink sink, const int* wanted) {
    constexpr int kAxis = axis_of(kPass);
    const Vec3i extent = extent_after(kPass + 1);
    stream.for_each(product(extent),
                    AxisPass<kAxis, Real, Source, Sink>{row_starts_.data() + first_row_[kAxis], entries_.data(), extent,
                                                        source, sink, wanted});
  }

  Vec3i from_, to_, first_row_;
  typename B::template Buffer<int> row_starts_;
  typename B::template Buffer<RowEntry<Real>> entries_;
  typename B::template Buffer<Real> after_one_, after_two_;
};

}  // namespace tessera
