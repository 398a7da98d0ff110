#include <fmt/core.h>
#include <nccl.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>

#include "comm/nccl_settings.hpp"
#include "comm/network.hpp"
#include "core/cuda_check.hpp"

namespace tessera {
namespace {

using Clock = std::chrono::steady_clock;

// Returns whether the call has ended.
bool check_nccl(ncclResult_t result, const char* action) {
  if (result == ncclSuccess || result == ncclInProgress) return result == ncclSuccess;
  throw std::runtime_error(fmt::format("NCCL failed while {}: {}. {} Set NCCL_DEBUG=WARN for more", action,
                                       ncclGetErrorString(result), ncclGetLastError(nullptr)));
}

// One communicator serves all streams: NCCL then runs operations in the order of issue, which cannot deadlock.
// It is non-blocking, since a blocking call that waits for a broken rank could not be given up.
class NcclNetwork final : public Network {
 public:
  NcclNetwork(const World& world, double seconds) : longest_wait_(seconds) {
    ncclUniqueId id{};
    world.together([&] {
      if (world.is_root()) check_nccl(ncclGetUniqueId(&id), "starting");
    });
    id = world.from_root(id);
    world.together([&] {
      ncclConfig_t settings = NCCL_CONFIG_INITIALIZER;
      settings.blocking = 0;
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

  NcclNetwork(const NcclNetwork&) = delete;
  NcclNetwork& operator=(const NcclNetwork&) = delete;

  // After an error, operations may be pending that will never complete, and communicator_ aborts them.
  ~NcclNetwork() override {
    if (communicator_ && std::uncaught_exceptions() == 0) ncclCommDestroy(communicator_.release());
  }

  void exchange(const Exchange& messages, void* stream) override {
    auto* const cuda_stream = static_cast<cudaStream_t>(stream);
    issue("exchanging", [&] {
      // A group keeps the first error for its end, and must be ended in any case.
      ncclGroupStart();
      for (const auto& [peer, data] : messages.sends)
        ncclSend(data.data(), data.size(), ncclUint8, peer, communicator_.get(), cuda_stream);
      for (const auto& [peer, data] : messages.receives)
        ncclRecv(data.data(), data.size(), ncclUint8, peer, communicator_.get(), cuda_stream);
      return ncclGroupEnd();
    });
  }

  void sum(std::span<std::int32_t> values, void* stream) override {
    sum(values.data(), values.size(), ncclUint32, stream);
  }
  void sum(std::span<std::int64_t> values, void* stream) override {
    sum(values.data(), values.size(), ncclUint64, stream);
  }

  [[nodiscard]] bool needs_host() const override { return false; }

  // A thread that is in NCCL looks for errors itself.
  void check_health() override {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock && communicator_) is_ready("running an earlier operation");
  }

  void limit_waits(double seconds) override { longest_wait_ = seconds; }

  void await(void* stream) override {
    for (const Clock::time_point began = Clock::now();; std::this_thread::yield()) {
      const cudaError_t status = cudaStreamQuery(static_cast<cudaStream_t>(stream));
      if (status != cudaErrorNotReady) return check(status, "running NCCL's kernels");
      check_health();
      check_time(began, "transferring");
    }
  }

  void abort() override {
    const std::scoped_lock lock(mutex_);
    communicator_.reset();
  }

 private:
  void sum(void* values, std::size_t count, ncclDataType_t type, void* stream) {
    issue("summing", [&] {
      return ncclAllReduce(values, values, count, type, ncclSum, communicator_.get(),
                           static_cast<cudaStream_t>(stream));
    });
  }

  // A thread of NCCL's puts the operation on the stream, and nothing else may go there until it has.
  template <class Call>
  void issue(const char* action, Call call) {
    const std::scoped_lock lock(mutex_);
    check_nccl(call(), action);
    for (const Clock::time_point began = Clock::now(); !is_ready(action); std::this_thread::yield())
      check_time(began, action);
  }

  bool is_ready(const char* action) {
    ncclResult_t state = ncclSuccess;
    check_nccl(ncclCommGetAsyncError(communicator_.get(), &state), action);
    return check_nccl(state, action);
  }

  void check_time(Clock::time_point began, const char* action) const {
    if (Clock::now() - began > std::chrono::duration<double>(longest_wait_))
      throw std::runtime_error(fmt::format("NCCL was silent for {:g} s while {}", longest_wait_, action));
  }

  double longest_wait_;
  std::mutex mutex_;  // a communicator is for one thread at a time
  std::unique_ptr<ncclComm, decltype(&ncclCommAbort)> communicator_{nullptr, ncclCommAbort};
};

}  // namespace

std::unique_ptr<Network> make_nccl_network(const World& world, bool ranks_share_gpus, double seconds) {
  prepare_nccl_environment(world, ranks_share_gpus);
  return std::make_unique<NcclNetwork>(world, seconds);
}

}  // namespace tessera
