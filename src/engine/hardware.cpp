#include "engine/hardware.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "comm/gin_lanes.hpp"
#include "comm/gpu_assignment.hpp"
#include "comm/mailbox.hpp"
#include "comm/process.hpp"
#include "comm/transport_check.hpp"
#include "comm/versions.hpp"
#include "core/host_backend.hpp"

namespace tessera {
namespace {

[[noreturn]] void refuse(const std::string& message) { throw SharedError(message, SharedError::kBadInput); }

// OpenMP would give every rank of a node all its cores.
int share_cores(int ranks_on_node) {
  if (std::getenv("OMP_NUM_THREADS") == nullptr) {
    const int fair_share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_node;
    omp_set_num_threads(std::clamp(fair_share, 1, omp_get_num_procs()));
  }
  return omp_get_max_threads();
}

std::vector<Placement> gather_placements(const World& world, const std::optional<Gpu>& gpu) {
  const std::string host = host_name();
  const auto hosts = world.all_gather(std::vector(host.begin(), host.end()));
  const auto cores = world.all_gather(own_cores());
  const auto gpus = world.from_each(gpu ? std::optional(gpu->uuid) : std::nullopt);
  std::vector<Placement> placements(world.size());
  for (int rank = 0; rank < world.size(); ++rank)
    placements[rank] = {{hosts[rank].begin(), hosts[rank].end()}, cores[rank], gpus[rank]};
  return placements;
}

}  // namespace

Hardware::Hardware(const World& world, const HardwareRequest& request, Watchdog* watchdog)
    : world_(world), nodes_(Nodes::of(world, request.ranks_per_node)), watchdog_(watchdog) {
  choose_device(request.device);
  std::vector<TransportChoice> preferred;
  if (on_gpu_ && nodes_.count() > 1) preferred.push_back(TransportChoice::kGin);
  if (on_gpu_ && nodes_.count() < world.size()) preferred.push_back(TransportChoice::kPeer);
  if (on_gpu_ && !shares_gpus()) preferred.push_back(TransportChoice::kNccl);
  chosen_ = choose_transport(request.transport, preferred, [&](TransportChoice choice) {
    if (world.size() > 1) return start_transport(choice);
    // One rank sends nothing, so it does not wait for NCCL to start.
    refuse_if_impossible(choice);
    return make_transport(world, nodes_, make_mpi_network(world), false);
  });
  if (world.size() == 1) chosen_.fallback_reason.clear();
  if (request.checks_ranks) chosen_.transport = make_checked_transport(world, std::move(chosen_.transport));
  if (watchdog != nullptr) watchdog->keep_checking([this] { chosen_.transport->check_health(); });
}

Hardware::~Hardware() {
  if (watchdog_ != nullptr) watchdog_->keep_checking({});
}

void Hardware::choose_device(DeviceChoice choice) {
  std::optional<Gpu> gpu;
  world_.together([&] {
    if (choice != DeviceChoice::kCpu) gpu = claim_gpu(world_);
  });

  placements_ = gather_placements(world_, gpu);
  const auto ranks_with_gpu =
      std::ranges::count_if(placements_, [](const Placement& rank) { return rank.gpu.has_value(); });
  on_gpu_ = ranks_with_gpu == world_.size();
  if (ranks_with_gpu > 0 && !on_gpu_) {
    throw SharedError(fmt::format("only {} of the {} ranks see a GPU; give each one, or use --device cpu",
                                  ranks_with_gpu, world_.size()));
  }
  if (choice == DeviceChoice::kGpu && !on_gpu_) {
    refuse(TESSERA_HAS_CUDA ? "--device gpu: there is no GPU here; use --device cpu"
                            : "--device gpu: this build has no CUDA; build it where the CUDA toolkit is installed");
  }
  description_ = gpu ? fmt::format("GPU ({} x {}), mixed precision", count_gpus(placements_), gpu->name)
                     : fmt::format("CPU ({} threads a rank), double precision", share_cores(world_.ranks_on_node()));
}

void Hardware::refuse_if_impossible(TransportChoice choice) const {
  constexpr bool kHasNccl = TESSERA_HAS_NCCL;
  if (choice != TransportChoice::kMpi && !on_gpu_) refuse("it needs GPUs");
  const bool needs_nccl = choice == TransportChoice::kNccl || (has_mailboxes(choice) && nodes_.count() > 1);
  if (needs_nccl && !kHasNccl) refuse("this build has no NCCL");
  if (choice == TransportChoice::kCudaMpi && mpi_denies_cuda()) refuse("this MPI does not read GPU memory");
}

std::unique_ptr<Transport> Hardware::start_transport(TransportChoice choice) const {
  refuse_if_impossible(choice);
  // Each rank connects to all others. The waits at the start must end before the watchdog's patience does.
  const double patience = watchdog_ != nullptr ? watchdog_->patience_seconds() : Watchdog::kDefaultSeconds;
  const double seconds = std::min(15 + 0.5 * world_.size(), patience / 4);
  std::unique_ptr<Transport> transport = make_untested_transport(choice, 3 * seconds);
  transport->limit_waits(seconds);
  if constexpr (TESSERA_HAS_CUDA) {
    if (on_gpu_) check_gpu_transport(world_, *transport);
  }
  if (!on_gpu_) check_transport<HostBackend>(world_, *transport);
  // The watchdog explains a later stall better, so it goes first.
  transport->limit_waits(2 * patience);
  return transport;
}

std::unique_ptr<Network> Hardware::make_network([[maybe_unused]] TransportChoice choice,
                                                [[maybe_unused]] double seconds) const {
  if constexpr (TESSERA_HAS_NCCL) {
    if (choice == TransportChoice::kNccl) return make_nccl_network(world_, shares_gpus(), seconds);
  }
  if constexpr (TESSERA_HAS_CUDA) {
    if (on_gpu_) return make_gpu_mpi_network(world_, choice == TransportChoice::kCudaMpi);
  }
  return make_mpi_network(world_);
}

std::unique_ptr<Transport> Hardware::make_untested_transport(TransportChoice choice, double seconds) const {
  if constexpr (TESSERA_HAS_CUDA) {
    if (has_mailboxes(choice)) {
      // On one node the network is never used.
      const auto network = [&]() -> GinNetwork {
        if (nodes_.count() == 1) return {make_mpi_network(world_), nullptr};
        if (choice == TransportChoice::kGin) return make_gin_network(world_, shares_gpus(), seconds);
        return {make_network(TransportChoice::kNccl, seconds), nullptr};
      };
      try {
        std::unique_ptr<Mailboxes> mailboxes = make_peer_mailboxes(world_, nodes_, shares_gpus());
        GinNetwork far = network();
        return make_peer_transport(world_, nodes_, std::move(mailboxes), std::move(far.network), std::move(far.lanes));
      } catch (const OutOfReach& error) {
        refuse(std::string("the GPUs cannot reach each other: ") + error.what());
      }
    }
  }
  return make_transport(world_, nodes_, make_network(choice, seconds), on_gpu_);
}

std::unique_ptr<Simulation> Hardware::make_simulation(const Inputs& inputs, const Plan& plan) const {
  const Job job{inputs, plan, world_, transport()};
  std::unique_ptr<Simulation> simulation;
  world_.together([&] {
    if constexpr (TESSERA_HAS_CUDA) {
      if (on_gpu_) simulation = make_gpu_simulation(job);
    }
    if (!on_gpu_) simulation = make_cpu_simulation(job);
  });
  return simulation;
}

}  // namespace tessera
