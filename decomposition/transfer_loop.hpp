#pragma once

#include "comm/signals.hpp"

#ifdef __CUDACC__
#include "comm/transfer_kernel.cuh"
#endif

namespace tessera {

// A loop whose kernel first waits for the arrivals, and signals at its end. The CPU's transports have neither.
template <class B, class Body>
void for_each_in_transfer(typename B::Stream& stream, int items, const Body& body,
                          [[maybe_unused]] const Arrivals& arrivals, [[maybe_unused]] const Signals& signals) {
  if constexpr (B::kOnGpu) {
    launch_transfer(items, body, arrivals, signals, stream.handle());
  } else {
    stream.for_each(items, body);
  }
}

}  // namespace tessera
