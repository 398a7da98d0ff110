// The software that moves data, as found at run time, in words for the user.
#pragma once

#include <string>

namespace tessera {

std::string describe_mpi();
// A yes tells how MPI was built, not whether its network layer can read GPU memory. So only a no is certain.
bool mpi_denies_cuda();
std::string describe_nccl();
std::string describe_cuda();
std::string describe_driver();
std::string describe_gpu_code();

// CUDA's 12040 is "12.4".
std::string cuda_version_text(int version);

}  // namespace tessera
