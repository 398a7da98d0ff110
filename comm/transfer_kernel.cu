#include "comm/transfer_kernel.cuh"

namespace tessera {
namespace {

__global__ void await_kernel(const __grid_constant__ Arrivals arrivals) { await_in_block(arrivals); }
__global__ void signal_kernel(const __grid_constant__ Signals signals) { signal_from_last_block(signals); }

}  // namespace

void await_on_stream(const Arrivals& arrivals, void* stream) {
  if (arrivals.progress == nullptr) return;
  launch_early(await_kernel, {1, kOneWarp}, static_cast<cudaStream_t>(stream), arrivals);
}

void signal_on_stream(const Signals& signals, void* stream) {
  if (signals.progress == nullptr) return;
  signal_kernel<<<1, kOneWarp, 0, static_cast<cudaStream_t>(stream)>>>(signals);
  check_launch();
}

}  // namespace tessera
