#include "engine/version.hpp"

#include <H5pubconf.h>
#include <fftw3.h>
#include <fmt/core.h>

#include "comm/versions.hpp"
#include "revision.hpp"
#include "tessera/plugin.h"

namespace tessera {

std::string describe_tessera() { return fmt::format("{} (commit {})", TESSERA_VERSION, source_revision()); }

std::string version_report() {
  return fmt::format("Tessera {}\nPlugin interface: {}\nCUDA: {}\nGPU code: {}\nNCCL: {}\nMPI: {}\nFFTW: {}\nHDF5: {}",
                     describe_tessera(), TESSERA_PLUGIN_VERSION, describe_cuda(), describe_gpu_code(), describe_nccl(),
                     describe_mpi(), static_cast<const char*>(fftw_version), H5_VERSION);
}

}  // namespace tessera
