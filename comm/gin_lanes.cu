#include <nccl_device.h>

#include <array>
#include <exception>

#include "comm/gin_lanes.hpp"
#include "comm/kernel_lane.cuh"
#include "comm/nccl_network.hpp"
#include "comm/spin_limit.hpp"

namespace tessera {
namespace {

// Each half of a lane's window has a signal, which counts the parcels that have arrived there.
struct GinWire {
  ncclDevComm ranks;
  ncclWindow_t window;
  ncclGinSignal_t first_signal;

  __device__ void end_turn() const {}

  __device__ void put(int peer, std::size_t from, std::size_t to, std::size_t bytes, int half) const {
    ncclGin(ranks, 0).put(ncclTeamWorld(ranks), peer, window, to, window, from, bytes,
                          ncclGin_WeakSignalInc{first_signal + half});
  }

  [[nodiscard]] __device__ bool has_arrived(int half, std::uint64_t parcels) const {
    return ncclGin(ranks, 0).readSignal(first_signal + half) >= parcels;
  }
};

__global__ void reset_signals_kernel(const __grid_constant__ GinWire wire) {
  ncclGin(wire.ranks, 0).resetSignal(wire.first_signal + threadIdx.x);
}

// After an error the other ranks may still be writing, so NCCL's resources are left to the communicator's abort.
bool is_ending_in_order() { return std::uncaught_exceptions() == 0; }

// What the lanes of a rank share.
struct Adapter {
  static constexpr int kMostLanes = 128;  // LJ-PME may have a dozen meshes, with four each

  const World& world;
  NcclNetwork& nccl;
  int most_waiting_blocks;
  ncclDevComm ranks{};
  SpinLimit limit{};
  std::array<bool, kMostLanes> has_lane{};
};

class GinLane final : public KernelLane<GinWire> {
 public:
  explicit GinLane(Adapter& adapter)
      : KernelLane(adapter.most_waiting_blocks),
        adapter_(adapter),
        world_(adapter.world),
        number_(std::ranges::find(adapter.has_lane, false) - adapter.has_lane.begin()) {
    adapter.has_lane.at(number_) = true;
  }
  GinLane(const GinLane&) = delete;
  GinLane& operator=(const GinLane&) = delete;

  ~GinLane() override {
    adapter_.has_lane[number_] = false;
    if (window_ == nullptr || !is_ending_in_order()) return;
    cudaDeviceSynchronize();
    static_cast<void>(world_.any_of(0));
    close_window();
  }

 private:
  Halves open(std::size_t bytes, const std::vector<Parcel>& awaited, std::vector<Put>& puts) override {
    // Once all ranks are here, each parcel has been received.
    const std::size_t most = std::ranges::max(world_.from_each(bytes));
    world_.together([&] {
      if (most > halves_.stride) widen_window(most);
      reset_signals_kernel<<<1, 2>>>(wire());
      check_launch();
      check(cudaStreamSynchronize(nullptr), "clearing a lane");
    });
    std::vector<std::vector<Parcel>> all_awaited = world_.all_gather(awaited);
    for (Put& put : puts) put.to = take_place(all_awaited[put.peer], world_.rank());
    return halves_;
  }

  GinWire wire() override { return {adapter_.ranks, window_, static_cast<ncclGinSignal_t>(2 * number_)}; }
  SpinDeadline deadline() override { return adapter_.limit.deadline(); }

  void widen_window(std::size_t bytes) {
    // NCCL allocates in steps of two of these, and registering with an adapter is slow.
    constexpr std::size_t kStep = 1 << 20;
    if (window_ != nullptr) close_window();
    const std::size_t stride = divide_up(bytes + bytes / 4, kStep) * kStep;
    void* memory = nullptr;
    adapter_.nccl.issue("allocating a window", [&](ncclComm_t /*ranks*/) { return ncclMemAlloc(&memory, 2 * stride); });
    adapter_.nccl.issue("registering a window", [&](ncclComm_t ranks) {
      return ncclCommWindowRegister(ranks, memory, 2 * stride, &window_, NCCL_WIN_DEFAULT);
    });
    halves_ = {static_cast<std::byte*>(memory), stride};
  }

  void close_window() {
    adapter_.nccl.release([&](ncclComm_t ranks) { ncclCommWindowDeregister(ranks, std::exchange(window_, nullptr)); });
    ncclMemFree(halves_.window);
  }

  Adapter& adapter_;
  const World& world_;
  std::size_t number_;  // the same on all ranks, which make and drop their channels together
  ncclWindow_t window_ = nullptr;
  Halves halves_{};
};

class GinLanes final : public Lanes {
 public:
  GinLanes(const World& world, NcclNetwork& nccl, bool ranks_share_gpus)
      : adapter_{world, nccl, most_waiting_blocks(ranks_share_gpus)} {
    ncclCommProperties_t properties = NCCL_COMM_PROPERTIES_INITIALIZER;
    world.together([&] {
      nccl.issue("looking for GIN", [&](ncclComm_t ranks) { return ncclCommQueryProperties(ranks, &properties); });
    });
    if (world.any_of(!properties.deviceApiSupport || properties.ginType == NCCL_GIN_TYPE_NONE ? 1 : 0) != 0)
      throw NoGin("NCCL finds no network adapters that kernels can use");

    ncclDevCommRequirements_t needs = NCCL_DEV_COMM_REQUIREMENTS_INITIALIZER;
    needs.ginConnectionType = NCCL_GIN_CONNECTION_FULL;
    needs.ginContextCount = 1;
    needs.ginSignalCount = 2 * Adapter::kMostLanes;
    needs.ginStrongSignalsRequired = false;
    needs.ginVaSignalsRequired = false;
    world.together([&] {
      nccl.issue("starting GIN", [&](ncclComm_t ranks) { return ncclDevCommCreate(ranks, &needs, &adapter_.ranks); });
    });
  }
  GinLanes(const GinLanes&) = delete;
  GinLanes& operator=(const GinLanes&) = delete;

  ~GinLanes() override {
    if (is_ending_in_order())
      adapter_.nccl.release([&](ncclComm_t ranks) { ncclDevCommDestroy(ranks, &adapter_.ranks); });
  }

  std::unique_ptr<Lane> make() override { return std::make_unique<GinLane>(adapter_); }

  void check_health() override {
    if (adapter_.limit.late_rank()) throw std::runtime_error("the GPU gave up waiting for another node");
  }

  void limit_waits(double seconds) override { adapter_.limit.set(seconds); }

 private:
  Adapter adapter_;
};

}  // namespace

GinNetwork make_gin_network(const World& world, bool ranks_share_gpus, double seconds) {
  int version = 0;
  ncclGetVersion(&version);
  if (world.any_of(version < NCCL_VERSION_CODE ? 1 : 0) != 0) throw NoGin("NCCL is older than the one of this build");
  auto nccl = std::make_unique<NcclNetwork>(world, ranks_share_gpus, seconds);
  auto lanes = std::make_unique<GinLanes>(world, *nccl, ranks_share_gpus);
  return {std::move(nccl), std::move(lanes)};
}

}  // namespace tessera
