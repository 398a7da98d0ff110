#include "comm/nccl_network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <thread>

#include "comm/nccl_settings.hpp"
#include "core/cuda_check.hpp"

namespace tessera {
namespace {

// Returns whether the call has ended.
bool check_nccl(ncclResult_t result, const char* action) {
  if (result == ncclSuccess || result == ncclInProgress) return result == ncclSuccess;
  throw std::runtime_error(fmt::format("NCCL failed while {}: {}. {} Set NCCL_DEBUG=WARN for more", action,
                                       ncclGetErrorString(result), ncclGetLastError(nullptr)));
}

}  // namespace

NcclNetwork::NcclNetwork(const World& world, bool ranks_share_gpus, double seconds) : longest_wait_(seconds) {
  prepare_nccl_environment(world, ranks_share_gpus);
  ncclUniqueId id{};
  world.together([&] {
    if (world.is_root()) check_nccl(ncclGetUniqueId(&id), "starting");
  });
  id = world.from_root(id);
  world.together([&] {
    ncclConfig_t settings = NCCL_CONFIG_INITIALIZER;
    settings.blocking = 0;
#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 30, 7)
    settings.numRmaCtx = 0;  // or a window would also be set up for one-sided host calls, with a thread of their own
#endif
    ncclComm_t communicator = nullptr;
    const ncclResult_t result = ncclCommInitRankConfig(&communicator, world.size(), id, world.rank(), &settings);
    communicator_.reset(communicator);
    check_nccl(result, "starting");
  });
  // The ranks look together, so that none waits out the time for one that has failed.
  const Clock::time_point began = Clock::now();
  for (int ready = 0; std::ranges::count(world.from_each(ready), 1) < world.size();) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    world.together([&] {
      ready = is_ready("starting") ? 1 : 0;
      if (ready == 0) check_time(began, "starting");
    });
  }
}

// After an error, operations may be pending that will never complete, and communicator_ aborts them.
NcclNetwork::~NcclNetwork() {
  if (communicator_ && std::uncaught_exceptions() == 0) ncclCommDestroy(communicator_.release());
}

void NcclNetwork::exchange(const Exchange& messages, void* stream) {
  auto* const cuda_stream = static_cast<cudaStream_t>(stream);
  issue("exchanging", [&](ncclComm_t ranks) {
    // A group keeps the first error for its end, and must be ended in any case.
    ncclGroupStart();
    for (const auto& [peer, data] : messages.sends)
      ncclSend(data.data(), data.size(), ncclUint8, peer, ranks, cuda_stream);
    for (const auto& [peer, data] : messages.receives)
      ncclRecv(data.data(), data.size(), ncclUint8, peer, ranks, cuda_stream);
    return ncclGroupEnd();
  });
}

void NcclNetwork::sum(std::span<std::int32_t> values, void* stream) {
  sum(values.data(), values.size(), ncclUint32, stream);
}

void NcclNetwork::sum(std::span<std::int64_t> values, void* stream) {
  sum(values.data(), values.size(), ncclUint64, stream);
}

void NcclNetwork::sum(void* values, std::size_t count, ncclDataType_t type, void* stream) {
  issue("summing", [&](ncclComm_t ranks) {
    return ncclAllReduce(values, values, count, type, ncclSum, ranks, static_cast<cudaStream_t>(stream));
  });
}

// A thread that is in NCCL looks for errors itself.
void NcclNetwork::check_health() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && communicator_) is_ready("running an earlier operation");
}

void NcclNetwork::await(void* stream) {
  for (const Clock::time_point began = Clock::now();; std::this_thread::yield()) {
    const cudaError_t status = cudaStreamQuery(static_cast<cudaStream_t>(stream));
    if (status != cudaErrorNotReady) return check(status, "running NCCL's kernels");
    check_health();
    check_time(began, "transferring");
  }
}

void NcclNetwork::abort() {
  const std::scoped_lock lock(mutex_);
  communicator_.reset();
}

// A thread of NCCL's puts an operation on its stream, and nothing else may go there until it has.
void NcclNetwork::issue(const char* action, const std::function<ncclResult_t(ncclComm_t)>& call) {
  const std::scoped_lock lock(mutex_);
  check_nccl(call(communicator_.get()), action);
  for (const Clock::time_point began = Clock::now(); !is_ready(action); std::this_thread::yield())
    check_time(began, action);
}

void NcclNetwork::release(const std::function<void(ncclComm_t)>& call) {
  const std::scoped_lock lock(mutex_);
  if (communicator_) call(communicator_.get());
}

bool NcclNetwork::is_ready(const char* action) {
  ncclResult_t state = ncclSuccess;
  check_nccl(ncclCommGetAsyncError(communicator_.get(), &state), action);
  return check_nccl(state, action);
}

void NcclNetwork::check_time(Clock::time_point began, const char* action) const {
  if (Clock::now() - began > std::chrono::duration<double>(longest_wait_))
    throw std::runtime_error(fmt::format("NCCL was silent for {:g} s while {}", longest_wait_, action));
}

std::unique_ptr<Network> make_nccl_network(const World& world, bool ranks_share_gpus, double seconds) {
  return std::make_unique<NcclNetwork>(world, ranks_share_gpus, seconds);
}

}  // namespace tessera
