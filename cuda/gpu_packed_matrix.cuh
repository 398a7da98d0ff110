#pragma once

#include <memory>

#include "core/device_backend.cuh"
#include "cuda/cublas.hpp"

namespace tessera {

// On cuBLAS. cpu/cpu_packed_matrix.hpp describes the interface.
class GpuPackedMatrix {
 public:
  explicit GpuPackedMatrix(int order);

  static std::size_t free_bytes();

  void set_to_multiple_of_identity(DeviceStream& stream, double value);
  void multiply(DeviceStream& stream, double* result, const double* x) const;
  void add_outer_products(DeviceStream& stream, const double* x, const double* y);
  [[nodiscard]] DeviceBuffer<double>& elements() { return elements_; }

 private:
  [[nodiscard]] cublasHandle_t on(DeviceStream& stream) const;

  int order_;
  std::unique_ptr<cublasContext, decltype(Cublas::destroy)> handle_{nullptr, cublas().destroy};
  DeviceBuffer<double> elements_;
};

}  // namespace tessera
