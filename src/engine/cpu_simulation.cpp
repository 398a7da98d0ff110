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

  // A call costs nothing here, so there is nothing to record.
  template <class Key>
  struct Graphs {
    template <class Work>
    void run(HostStream& /*stream*/, const Key& /*key*/, Work work) {
      work();
    }

    template <class Work>
    void run_once(HostStream& /*stream*/, Work work) {
      work();
    }

    void clear() {}
  };

  template <class Body>
  static void add_forces(HostStream& stream, int count, const Body& body) {
    stream.for_each(count, body);
  }

  static std::size_t peak_gpu_bytes() { return 0; }
};

}  // namespace

std::unique_ptr<Simulation> make_cpu_simulation(const Job& job) { return std::make_unique<Schedule<CpuPlatform>>(job); }

}  // namespace tessera
