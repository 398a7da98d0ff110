// From Hopper on, a kernel can be set up while the one before it finishes, and wait for that one's results inside.
// Small systems and small domains spend their steps in chains of short kernels, where this hides part of each launch.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <type_traits>

#include "core/cuda_check.hpp"

namespace tessera {

// Before a kernel of `launch_early` touches global memory.
__device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

// After that wait, it lets the next kernel's blocks claim their room. They idle in it, so this pays only if they are
// few and a step waits for them.
__device__ inline void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

struct LaunchShape {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
};

// What the kernels that the current GPU runs were written for, as 90 for Hopper. It may have compiled older PTX.
int architecture_of_kernels();
inline bool kernels_can_start_early() { return architecture_of_kernels() >= 90; }

// A multiprocessor must run empty to change how it divides its memory between shared memory and the L1 cache, and CUDA
// picks a division for each kernel alone. With one for all, kernels can run side by side.
void ask_for_common_memory_division(const void* kernel);

// It copies no argument. nvcc copies a lambda through a pointer that only the compile unit that made the lambda has
// set, and the linker may take this function from another.
template <class... Parameters>
void launch_early(void (*kernel)(Parameters...), LaunchShape shape, cudaStream_t stream,
                  const std::type_identity_t<Parameters>&... arguments) {
  ask_for_common_memory_division(reinterpret_cast<const void*>(kernel));
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t settings{shape.blocks, shape.threads, shape.shared_bytes,
                                    stream,       &overlap,      kernels_can_start_early() ? 1U : 0U};
  std::array addresses{const_cast<void*>(static_cast<const void*>(&arguments))...};
  check(cudaLaunchKernelExC(&settings, reinterpret_cast<const void*>(kernel), addresses.data()), "launching a kernel");
}

}  // namespace tessera
