#include "benchmarks/links/exchange_timer.hpp"
#include "cuda/gpu_graph.cuh"

namespace tessera {

double gpu_time_in_transit(const World& world, Transport& transport, const Partners& partners, int words) {
  if (transport.needs_host()) return time_in_transit<DeviceBackend, CpuGraph>(world, transport, partners, words);
  return time_in_transit<DeviceBackend, GpuGraph>(world, transport, partners, words);
}

}  // namespace tessera
