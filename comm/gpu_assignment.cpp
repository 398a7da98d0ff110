#include "comm/gpu_assignment.hpp"

#if TESSERA_HAS_CUDA
#include <algorithm>
#include <stdexcept>

#include "comm/gpu_probe.hpp"
#include "comm/gpu_trouble.hpp"
#include "comm/placement.hpp"
#endif

namespace tessera {

#if TESSERA_HAS_CUDA

namespace {

std::optional<int> attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  if (cudaDeviceGetAttribute(&value, which, device) == cudaSuccess) return value;
  static_cast<void>(cudaGetLastError());  // or the next launch would report it
  return std::nullopt;
}

// None of this needs a context, which a GPU may refuse.
Gpu describe(const cudaDeviceProp& properties, int device) {
  Gpu gpu;
  gpu.name = properties.name;
  std::ranges::copy(properties.uuid.bytes, gpu.uuid.begin());
  gpu.capability = 10 * properties.major + properties.minor;
  const int mode = attribute(cudaDevAttrComputeMode, device).value_or(cudaComputeModeDefault);
  if (mode != cudaComputeModeDefault)
    gpu.mode = mode == cudaComputeModeProhibited ? ComputeMode::kProhibited : ComputeMode::kExclusive;
#if CUDART_VERSION >= 12030
  if (const std::optional<int> mps = attribute(cudaDevAttrMpsEnabled, device)) gpu.uses_mps = *mps != 0;
#endif
  return gpu;
}

// Trouble shows again when a GPU is claimed.
std::vector<Placement::Uuid> visible_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<Placement::Uuid> gpus(count);
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, device);
    std::ranges::copy(properties.uuid.bytes, gpus[device].begin());
  }
  return gpus;
}

}  // namespace

std::optional<Gpu> claim_gpu(const World& world) {
  // A process keeps one GPU for all its simulations.
  static std::optional<Gpu> claimed;
  if (claimed) return claimed;
  static const auto kVisible = world.node_mates().all_gather(visible_gpus());
  const bool must_share =
      std::ranges::count(kVisible, kVisible[world.rank_on_node()]) > std::ssize(kVisible[world.rank_on_node()]);
  Gpu gpu;
  int count = 0;
  const auto check = [&](cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(explain_gpu_trouble(status, gpu, must_share));
  };

  // Without any driver, the runtime reports the same error as for an outdated one; the version tells them apart.
  int driver_version = 0;
  check(cudaDriverGetVersion(&driver_version));
  if (driver_version == 0) return std::nullopt;

  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice || status == cudaErrorStubLibrary) return std::nullopt;
  check(status);

  const int device = device_for(world.rank_on_node(), kVisible);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  gpu = describe(properties, device);
  check(cudaSetDevice(device));
  // While the rank waits for the GPU, the thread that compresses its frames may need the core.
  check(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  check(run_probe_kernel());
  return claimed = gpu;
}

#else

std::optional<Gpu> claim_gpu(const World& /*world*/) { return std::nullopt; }

#endif

}  // namespace tessera
