#pragma once

#include <vector>

#include "core/host_backend.hpp"

namespace tessera {

// A symmetric matrix of which only the upper triangle is stored, column by column.
class CpuPackedMatrix {
 public:
  explicit CpuPackedMatrix(int order) : order_(order), elements_(static_cast<std::size_t>(order) * (order + 1) / 2) {}

  static std::size_t free_bytes();

  void set_to_multiple_of_identity(HostStream& stream, double value);
  void multiply(HostStream& stream, double* result, const double* x) const;

  // Adds x y^T + y x^T.
  void add_outer_products(HostStream& stream, const double* x, const double* y);

  [[nodiscard]] std::vector<double>& elements() { return elements_; }

 private:
  static std::size_t start_of(std::size_t column) { return column * (column + 1) / 2; }

  int order_;
  std::vector<double> elements_;
};

}  // namespace tessera
