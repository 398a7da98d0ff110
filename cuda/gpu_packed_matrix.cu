#include "cuda/gpu_packed_matrix.cuh"

namespace tessera {
namespace {

constexpr double kZero = 0;
constexpr double kOne = 1;

void check(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS failed while ") + action + ": " + cublas().describe(status));
}

}  // namespace

GpuPackedMatrix::GpuPackedMatrix(int order)
    : order_(order), elements_(static_cast<std::size_t>(order) * (order + 1) / 2) {
  cublasHandle_t handle = nullptr;
  check(cublas().create(&handle), "starting");
  handle_.reset(handle);
}

std::size_t GpuPackedMatrix::free_bytes() {
  // The pair lists and cuBLAS are still to come.
  constexpr std::size_t kReserve = std::size_t{1} << 29;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free - std::min(free, kReserve);
}

void GpuPackedMatrix::set_to_multiple_of_identity(DeviceStream& stream, double value) {
  double* elements = elements_.data();
  stream.zero(elements, elements_.size());
  stream.for_each(order_, [=] __device__(std::int64_t column) { elements[column * (column + 3) / 2] = value; });
}

void GpuPackedMatrix::multiply(DeviceStream& stream, double* result, const double* x) const {
  check(cublas().multiply_packed(on(stream), CUBLAS_FILL_MODE_UPPER, order_, &kOne, elements_.data(), x, 1, &kZero,
                                 result, 1),
        "multiplying");
}

void GpuPackedMatrix::add_outer_products(DeviceStream& stream, const double* x, const double* y) {
  check(cublas().update_packed(on(stream), CUBLAS_FILL_MODE_UPPER, order_, &kOne, x, 1, y, 1, elements_.data()),
        "updating a matrix");
}

cublasHandle_t GpuPackedMatrix::on(DeviceStream& stream) const {
  check(cublas().set_stream(handle_.get(), stream.handle()), "choosing a stream");
  return handle_.get();
}

}  // namespace tessera
