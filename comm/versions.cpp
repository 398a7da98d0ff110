#include "comm/versions.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <array>
#include <fstream>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#if TESSERA_HAS_CUDA
#include <cuda_runtime_api.h>
#endif
#if TESSERA_HAS_NCCL
#include <nccl.h>
#endif

namespace tessera {

std::string cuda_version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

bool mpi_denies_cuda() {
#ifdef MPIX_CUDA_AWARE_SUPPORT
  return MPIX_Query_cuda_support() == 0;
#else
  return false;
#endif
}

std::string describe_mpi() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string library = text.data();
#ifdef MPIX_CUDA_AWARE_SUPPORT
  const char* const reads = mpi_denies_cuda() ? "does not read" : "was built to read";
#else
  const char* const reads = "does not say whether it reads";
#endif
  return fmt::format("{}; it {} GPU memory", library.substr(0, library.find_first_of(",\n")), reads);
}

#if TESSERA_HAS_NCCL

std::string describe_nccl() {
  int version = 0;
  ncclGetVersion(&version);
  return fmt::format("built with {}.{}.{}, running {}.{}.{}", NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH, version / 10000,
                     version / 100 % 100, version % 100);
}

#else

std::string describe_nccl() { return "not in this build"; }

#endif

#if TESSERA_HAS_CUDA

std::string describe_cuda() {
  int version = 0;
  // The runtime is linked in, so where it cannot start for want of a driver, it is still the toolkit's.
  if (cudaRuntimeGetVersion(&version) != cudaSuccess) version = CUDART_VERSION;
  return fmt::format("built with {}, running {}", cuda_version_text(CUDART_VERSION), cuda_version_text(version));
}

std::string describe_driver() {
  int version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return "none";
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  return fmt::format("{}{}for CUDA up to {}", release, release.empty() ? "" : ", ", cuda_version_text(version));
}

std::string describe_gpu_code() { return TESSERA_CUDA_ARCHITECTURES; }

#else

std::string describe_cuda() { return "not in this build"; }
std::string describe_driver() { return "not looked for"; }
std::string describe_gpu_code() { return "none"; }

#endif

}  // namespace tessera
