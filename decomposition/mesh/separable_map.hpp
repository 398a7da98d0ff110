#pragma once

#include "comm/signals.hpp"
#include "physics/axis_product.hpp"
#include "physics/mesh_levels.hpp"

#ifdef __CUDACC__
#include "decomposition/mesh/axis_product_kernel.cuh"
#endif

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

// Applies AxisMatrices in three passes. It reads source[point], and hands the results to sink(point, value).
template <class B>
class SeparableMap {
 public:
  using Real = typename B::Precision::Real;
  using Stream = typename B::Stream;

  // The launches depend on the matrices' shapes alone.
  void plan(Stream& stream, const AxisMatrices& matrices) {
    for (int axis = 0; axis < 3; ++axis) {
      const AxisMatrix& matrix = matrices[axis];
      stream.upload(std::vector<Real>(matrix.entries.begin(), matrix.entries.end()), matrices_[axis]);
      from_[axis] = matrix.columns;
      to_[axis] = matrix.rows;
    }
    after_x_.resize(from_.y * from_.z * to_.x);
    after_y_.resize(from_.z * to_.x * to_.y);
  }

  // Given a flag in the backend's memory, the kernels do nothing unless it is set.
  template <class Source, class Sink>
  void apply(Stream& stream, Source source, Sink sink, const int* wanted = nullptr) {
    begin(stream, source, false, wanted);
    pass(stream, 2, after_y().extent, after_y(), sink, wanted, false);
  }

  // The same in two parts. `admits_next` is as in admit_next_kernel, and the last kernel gives the signals.
  template <class Source>
  void begin(Stream& stream, Source source, bool admits_next = false, const int* wanted = nullptr) {
    pass(stream, 0, from_, source, StoreIn<Real>{after_x()}, wanted, admits_next);
    pass(stream, 1, after_x().extent, after_x(), StoreIn<Real>{after_y()}, wanted, admits_next);
  }

  template <class Sink>
  void finish(Stream& stream, Sink sink, const Signals& signals = {}) {
    pass(stream, 2, after_y().extent, after_y(), sink, nullptr, false, signals);
  }

 private:
  [[nodiscard]] GridView<Real> after_x() { return {after_x_.data(), {from_.y, from_.z, to_.x}}; }
  [[nodiscard]] GridView<Real> after_y() { return {after_y_.data(), {from_.z, to_.x, to_.y}}; }

  template <class Source, class Sink>
  void pass(Stream& stream, int axis, Vec3i extent, Source source, Sink sink, const int* wanted,
            [[maybe_unused]] bool admits_next, [[maybe_unused]] const Signals& signals = {}) {
    const AxisProduct<Real, Source, Sink> product{matrices_[axis].data(), to_[axis], extent, source, sink, wanted};
    if constexpr (B::kOnGpu) {
      multiply_in_tiles(stream, product, admits_next, signals);
    } else {
      stream.for_each(product.lines() * product.rows, product);
    }
  }

  Vec3i from_, to_;
  std::array<typename B::template Buffer<Real>, 3> matrices_;
  typename B::template Buffer<Real> after_x_, after_y_;
};

}  // namespace tessera
