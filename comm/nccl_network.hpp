#pragma once

#include <nccl.h>

#include <chrono>
#include <functional>
#include <mutex>

#include "comm/network.hpp"

namespace tessera {

// One communicator serves all streams: NCCL then runs operations in the order of issue, which cannot deadlock.
// It is non-blocking, since a blocking call that waits for a broken rank could not be given up.
class NcclNetwork final : public Network {
 public:
  NcclNetwork(const World& world, bool ranks_share_gpus, double seconds);
  NcclNetwork(const NcclNetwork&) = delete;
  NcclNetwork& operator=(const NcclNetwork&) = delete;
  ~NcclNetwork() override;

  void exchange(const Exchange& messages, void* stream) override;
  void sum(std::span<std::int32_t> values, void* stream) override;
  void sum(std::span<std::int64_t> values, void* stream) override;

  [[nodiscard]] bool needs_host() const override { return false; }
  void check_health() override;
  void limit_waits(double seconds) override { longest_wait_ = seconds; }
  void await(void* stream) override;
  void abort() override;

  // Makes the call, and waits until NCCL's thread has carried it out. Throws if that fails or takes too long.
  void issue(const char* action, const std::function<ncclResult_t(ncclComm_t)>& call);
  // For a call that gives something back. After an abort there is nothing to give.
  void release(const std::function<void(ncclComm_t)>& call);

 private:
  using Clock = std::chrono::steady_clock;

  void sum(void* values, std::size_t count, ncclDataType_t type, void* stream);
  bool is_ready(const char* action);
  void check_time(Clock::time_point began, const char* action) const;

  double longest_wait_;
  std::mutex mutex_;  // a communicator is for one thread at a time
  std::unique_ptr<ncclComm, decltype(&ncclCommAbort)> communicator_{nullptr, ncclCommAbort};
};

}  // namespace tessera
