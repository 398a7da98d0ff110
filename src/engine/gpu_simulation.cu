#include "engine/gpu_platform.cuh"
#include "engine/local_simulation.hpp"

namespace tessera {

std::unique_ptr<Simulation> make_gpu_simulation(const Job& job) {
  return std::make_unique<LocalSimulation<GpuPlatform>>(job);
}

}  // namespace tessera
