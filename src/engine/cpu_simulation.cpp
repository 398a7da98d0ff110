#include "comm/graph_cache.hpp"
#include "cpu/cpu_packed_matrix.hpp"
#include "engine/local_simulation.hpp"

namespace tessera {
namespace {

struct CpuPlatform {
  using Backend = HostBackend;
  using Matrix = CpuPackedMatrix;
  template <class Key>
  using Graphs = GraphCache<CpuGraph, Key>;

  static std::size_t peak_gpu_bytes() { return 0; }
};

}  // namespace

std::unique_ptr<Simulation> make_cpu_simulation(const Job& job) {
  return std::make_unique<LocalSimulation<CpuPlatform>>(job);
}

}  // namespace tessera
