// For a source that is compiled twice: as C++ for the CPU, and as CUDA for the GPU. All that it defines on this name
// must be private to it, or have the backend in its signature.
#pragma once

#ifdef __CUDACC__
#include "core/device_backend.cuh"
#else
#include "core/host_backend.hpp"
#endif

namespace tessera {

#ifdef __CUDACC__
using ThisBackend = DeviceBackend;
#else
using ThisBackend = HostBackend;
#endif

}  // namespace tessera
