#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace tessera {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next launch would report it again, to a caller that has recovered
  throw std::runtime_error(std::string("CUDA failed while ") + action + ": " + cudaGetErrorString(status));
}

inline void check_launch() { check(cudaGetLastError(), "launching a kernel"); }

}  // namespace tessera
