// Which transport two ranks of a node get, each with a GPU of its own. The GPUs are stand-ins, with the host's memory.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdio>
#include <cstring>
#include <list>

#include "comm/gin_lanes.hpp"
#include "comm/gpu_assignment.hpp"
#include "comm/mpi_session.hpp"
#include "comm/transfer_device.hpp"
#include "comm/transport_check.hpp"
#include "core/host_backend.hpp"
#include "engine/hardware.hpp"

namespace {

using Allocations = std::list<std::vector<std::byte>>;

struct Machine {
  bool link_has_atomics = true;
  int rank_that_cannot_map = -1;
  cudaError_t last_error = cudaSuccess;
  Allocations on_gpu, pinned;
  // The buffers that MPI was given.
  int staged = 0;
  int direct = 0;
};

Machine machine;
const tessera::World* two_ranks = nullptr;

cudaError_t allocate(Allocations& allocations, void** memory, std::size_t bytes) {
  *memory = allocations.emplace_back(bytes).data();
  return cudaSuccess;
}

void count_buffer(const void* buffer) {
  const auto holds = [&](const auto& memory) {
    return buffer >= memory.data() && buffer < memory.data() + memory.size();
  };
  ++(std::ranges::any_of(machine.pinned, holds) ? machine.staged : machine.direct);
}

}  // namespace

// The linker's --wrap leads the libraries' calls here.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaError_t __wrap_cudaGetLastError() { return std::exchange(machine.last_error, cudaSuccess); }

cudaError_t __wrap_cudaGetDevice(int* device) {
  *device = two_ranks->rank();
  return cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetPCIBusId(char* address, int length, int device) {
  std::snprintf(address, length, "%d", device);
  return cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetByPCIBusId(int* device, const char* address) {
  *device = std::stoi(address);
  return cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int from, int to) {
  *value = attribute != cudaDevP2PAttrNativeAtomicSupported || machine.link_has_atomics ? 1 : 0;
  return from == to ? cudaErrorInvalidDevice : cudaSuccess;
}

cudaError_t __wrap_cudaIpcOpenMemHandle(void** memory, cudaIpcMemHandle_t /*handle*/, unsigned /*flags*/) {
  if (two_ranks->rank() == machine.rank_that_cannot_map) return machine.last_error = cudaErrorPeerAccessUnsupported;
  return allocate(machine.on_gpu, memory, machine.on_gpu.back().size());
}

cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind, cudaStream_t) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t __wrap_cudaMalloc(void** memory, std::size_t bytes) { return allocate(machine.on_gpu, memory, bytes); }
cudaError_t __wrap_cudaMallocHost(void** memory, std::size_t bytes) { return allocate(machine.pinned, memory, bytes); }
cudaError_t __wrap_cudaHostAlloc(void** memory, std::size_t bytes, unsigned) { return cudaMallocHost(memory, bytes); }
cudaError_t __wrap_cudaFree(void*) { return cudaSuccess; }
cudaError_t __wrap_cudaFreeHost(void*) { return cudaSuccess; }
cudaError_t __wrap_cudaIpcCloseMemHandle(void*) { return cudaSuccess; }
cudaError_t __wrap_cudaIpcGetMemHandle(cudaIpcMemHandle_t*, void*) { return cudaSuccess; }
cudaError_t __wrap_cudaMemset(void*, int, std::size_t) { return cudaSuccess; }
cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }

int __wrap_MPIX_Query_cuda_support() { return 1; }

int __wrap_MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
                     MPI_Request* request) {
  count_buffer(data);
  return PMPI_Isend(data, count, type, to, tag, ranks, request);
}

int __wrap_MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
                     MPI_Request* request) {
  count_buffer(data);
  return PMPI_Irecv(data, count, type, from, tag, ranks, request);
}
}
// NOLINTEND(readability-identifier-naming)

namespace tessera {

// These take the place of the library's, each of which is alone in its object file.
std::optional<Gpu> claim_gpu(const World& world) {
  Gpu gpu;
  gpu.uuid.fill(static_cast<char>(world.rank()));
  return gpu;
}

std::unique_ptr<TransferDevice> make_gpu_transfer_device() { return std::make_unique<TransferDevice>(); }

void check_gpu_transport(const World& world, Transport& transport) { check_transport<HostBackend>(world, transport); }

std::unique_ptr<Network> make_nccl_network(const World& /*world*/, bool /*ranks_share_gpus*/, double /*seconds*/) {
  throw SharedError("NCCL does not start");
}

GinNetwork make_gin_network(const World& /*world*/, bool /*ranks_share_gpus*/, double /*seconds*/) {
  throw SharedError("NCCL does not start");
}

namespace {

class TwoGpus : public testing::Test {
 protected:
  void SetUp() override { machine = {}; }

  static Hardware start(TransportChoice choice) { return {*two_ranks, {DeviceChoice::kGpu, choice}}; }

  // `auto` goes on without it, and `doctor` skips what is refused as bad input.
  static void expect_peer_out_of_reach(const std::string& reason) {
    const Hardware hardware = start(TransportChoice::kAuto);
    EXPECT_EQ(hardware.transport_choice(), TransportChoice::kMpi);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, hardware.fallback_reason());
    EXPECT_EQ(cudaGetLastError(), cudaSuccess) << "the first kernel's launch would report this";
    try {
      static_cast<void>(hardware.start_transport(TransportChoice::kPeer));
      ADD_FAILURE() << "peer has started";
    } catch (const SharedError& error) {
      EXPECT_EQ(error.status(), SharedError::kBadInput) << error.what();
    }
  }
};

TEST_F(TwoGpus, MemoryThatOneCannotMapPutsPeerOutOfReach) {
  machine.rank_that_cannot_map = 1;
  expect_peer_out_of_reach("cannot reach each other: CUDA failed while mapping another rank's GPU memory");
}

TEST_F(TwoGpus, ALinkWithoutAtomicsPutsPeerOutOfReach) {
  machine.link_has_atomics = false;
  expect_peer_out_of_reach("cannot reach each other: the link to the GPU of rank 1 has no atomic operations");
}

TEST_F(TwoGpus, AnMpiBuiltForCudaGetsGpuMemoryOnlyOnRequest) {
  for (const TransportChoice choice : {TransportChoice::kAuto, TransportChoice::kMpi, TransportChoice::kCudaMpi}) {
    SCOPED_TRACE(name_of(choice));
    machine = {};
    machine.link_has_atomics = false;
    start(choice);  // which sends a message each way
    EXPECT_EQ(machine.direct > 0, choice == TransportChoice::kCudaMpi);
    EXPECT_EQ(machine.staged > 0, choice != TransportChoice::kCudaMpi);
  }
}

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const tessera::MpiSession mpi;
  two_ranks = &mpi.world();
  return RUN_ALL_TESTS();
}
