#include "comm/graph_cache.hpp"
#include "cpu/cpu_interpolation.hpp"
#include "cpu/cpu_mesh.hpp"
#include "cpu/cpu_packed_matrix.hpp"
#include "cpu/cpu_pairs.hpp"
#include "engine/schedule.hpp"

namespace tessera {
namespace {

struct CpuPlatform {
  using Backend = HostBackend;
  using Pairs = CpuPairs;
  using Interpolation = CpuInterpolation;
  using Mesh = CpuMesh;
  using RealFft = CpuRealFft;
  using ColumnFft = CpuColumnFft;
  using Matrix = CpuPackedMatrix;
  template <class Key>
  using Graphs = GraphCache<CpuGraph, Key>;

  template <class Body>
  static void add_forces(HostStream& stream, int count, const Body& body) {
    stream.for_each(count, body);
  }

  static std::size_t peak_gpu_bytes() { return 0; }
};

}  // namespace

std::unique_ptr<Simulation> make_cpu_simulation(const Job& job) { return std::make_unique<Schedule<CpuPlatform>>(job); }

}  // namespace tessera
