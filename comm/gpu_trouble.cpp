#include "comm/gpu_trouble.hpp"

#include <fmt/core.h>

#include "comm/versions.hpp"

namespace tessera {
namespace {

constexpr int kLeastCapability = 75;

std::string explain_missing_code(const Gpu& gpu) {
  const std::string has =
      fmt::format("the {} has compute capability {}.{}", gpu.name, gpu.capability / 10, gpu.capability % 10);
  if (gpu.capability < kLeastCapability) return has + ", and Tessera needs 7.5 or later; use another GPU";
  return fmt::format("{}, and can load none of this build's code ({}); build with -DCMAKE_CUDA_ARCHITECTURES={}", has,
                     describe_gpu_code(), gpu.capability);
}

std::string explain_refusal(const Gpu& gpu, bool shared_by_ranks) {
  if (gpu.mode == ComputeMode::kProhibited)
    return fmt::format("the {} is in prohibited compute mode; have it reset with nvidia-smi -c DEFAULT", gpu.name);
  if (gpu.mode == ComputeMode::kExclusive && shared_by_ranks) {
    return fmt::format(
        "several ranks share the {}, which is in exclusive compute mode; start one rank for each GPU, or an MPS daemon "
        "(nvidia-cuda-mps-control -d)",
        gpu.name);
  }
  return fmt::format("the {} {}; start one rank for each GPU, and choose free ones with CUDA_VISIBLE_DEVICES", gpu.name,
                     gpu.mode == ComputeMode::kExclusive
                         ? "is held by another process and is in exclusive compute mode"
                         : "has no room for another process (an MPS daemon serves about 48)");
}

std::string explain(cudaError_t status, const Gpu& gpu, bool shared_by_ranks) {
  const std::string toolkit = cuda_version_text(CUDART_VERSION);
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
      return fmt::format(
          "this build needs a driver for CUDA {}, and the driver is {}; update the driver, or build with an older "
          "toolkit",
          toolkit, describe_driver());
    case cudaErrorUnsupportedPtxVersion:
      return fmt::format(
          "the driver ({}) cannot compile CUDA {}'s code for the {}; update the driver, or build with "
          "-DCMAKE_CUDA_ARCHITECTURES={}",
          describe_driver(), toolkit, gpu.name, gpu.capability);
    case cudaErrorSystemDriverMismatch:
      return "the driver's library and its kernel module are of different versions; reboot after a driver update, and "
             "keep other copies of libcuda off LD_LIBRARY_PATH";
    case cudaErrorCompatNotSupportedOnDevice:
      return "this GPU cannot use the forward-compatibility libcuda; take its folder off LD_LIBRARY_PATH, and update "
             "the driver";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
      return explain_missing_code(gpu);
    case cudaErrorDevicesUnavailable:
    case cudaErrorDeviceAlreadyInUse:
      return explain_refusal(gpu, shared_by_ranks);
    default:
      return "the GPU cannot be opened; see whether nvidia-smi works";
  }
}

}  // namespace

std::string explain_gpu_trouble(cudaError_t status, const Gpu& gpu, bool shared_by_ranks) {
  return fmt::format("{}. --device cpu runs without a GPU (CUDA: {})", explain(status, gpu, shared_by_ranks),
                     cudaGetErrorString(status));
}

}  // namespace tessera
