#pragma once

#include "physics/mesh.hpp"

namespace tessera {

// Multiplies a grid by a matrix along x. That axis becomes the result's z, so three such products treat each axis once
// and restore their order. It reads source[point], and hands the results to sink(point, value).
template <class Real, class Source, class Sink>
struct AxisProduct {
  const Real* matrix;  // column by column
  int rows;
  Vec3i extent;  // of the source
  Source source;
  Sink sink;
  const int* wanted;  // null, or a flag without which nothing is done

  [[nodiscard]] HOST_DEVICE bool is_idle() const { return wanted != nullptr && *wanted == 0; }
  [[nodiscard]] HOST_DEVICE int lines() const { return extent.y * extent.z; }

  [[nodiscard]] HOST_DEVICE Real read(int line, int column) const {
    return static_cast<Real>(source[Vec3i{column, line / extent.z, line % extent.z}]);
  }
  HOST_DEVICE void write(int line, int row, Real value) const {
    sink(Vec3i{line / extent.z, line % extent.z, row}, value);
  }

  // The loop body over the result's points. The GPU works in tiles instead.
  void operator()(int item) const {
    if (is_idle()) return;
    const int line = item / rows;
    const int row = item % rows;
    Real sum = 0;
    for (int column = 0; column < extent.x; ++column) sum = mad(matrix[column * rows + row], read(line, column), sum);
    write(line, row, sum);
  }
};

}  // namespace tessera
