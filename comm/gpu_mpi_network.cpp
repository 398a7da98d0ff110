#include <map>

#include "comm/local_copies.hpp"
#include "comm/network.hpp"
#include "core/cuda_check.hpp"
#include "core/pinned_buffer.hpp"

namespace tessera {
namespace {

// Pinned host memory for the operations on one stream. The stream's order keeps a download from overwriting what an
// earlier upload has yet to read.
class Stage {
 public:
  explicit Stage(void* stream) : stream_(static_cast<cudaStream_t>(stream)) {}

  void reserve(std::size_t bytes) {
    used_ = 0;
    if (bytes <= memory_.size()) return;
    wait();
    memory_ = PinnedBuffer<std::byte>(bytes + bytes / 4);
  }

  std::span<std::byte> claim(std::size_t bytes) {
    used_ += bytes;
    return {memory_.data() + (used_ - bytes), bytes};
  }

  std::span<std::byte> download(std::span<const std::byte> device) {
    const std::span<std::byte> host = claim(device.size());
    check(cudaMemcpyAsync(host.data(), device.data(), host.size(), cudaMemcpyDeviceToHost, stream_), "staging for MPI");
    return host;
  }

  void upload(std::span<const std::byte> host, void* device) {
    check(cudaMemcpyAsync(device, host.data(), host.size(), cudaMemcpyHostToDevice, stream_), "staging from MPI");
  }

  void wait() { check(cudaStreamSynchronize(stream_), "running kernels"); }

 private:
  cudaStream_t stream_;
  PinnedBuffer<std::byte> memory_;
  std::size_t used_ = 0;
};

class GpuMpiNetwork final : public Network {
 public:
  GpuMpiNetwork(const World& world, bool is_direct)
      : rank_(world.rank()), is_direct_(is_direct), host_(make_mpi_network(world)) {}

  void exchange(const Exchange& all_messages, void* stream) override {
    const Exchange messages = copy_own_messages(all_messages, rank_, stream);
    if (is_direct_) {
      stage_for(stream, 0).wait();
      return host_->exchange(messages, nullptr);
    }

    std::size_t bytes = 0;
    for (const auto& message : messages.sends) bytes += message.data.size();
    for (const auto& message : messages.receives) bytes += message.data.size();
    if (bytes == 0) return;

    Stage& stage = stage_for(stream, bytes);
    staged_.sends.clear();
    staged_.receives.clear();
    for (const auto& [peer, data] : messages.sends) staged_.sends.push_back({peer, stage.download(data)});
    for (const auto& [peer, data] : messages.receives) staged_.receives.push_back({peer, stage.claim(data.size())});
    stage.wait();
    host_->exchange(staged_, nullptr);
    for (std::size_t i = 0; i < messages.receives.size(); ++i) {
      stage.upload(staged_.receives[i].data, messages.receives[i].data.data());
    }
  }

  // An MPI that can send GPU memory need not be able to add it.
  void sum(std::span<std::int32_t> values, void* stream) override { staged_sum(values, stream); }
  void sum(std::span<std::int64_t> values, void* stream) override { staged_sum(values, stream); }

 private:
  Stage& stage_for(void* stream, std::size_t bytes) {
    Stage& stage = stages_.try_emplace(stream, stream).first->second;
    stage.reserve(bytes);
    return stage;
  }

  template <class Int>
  void staged_sum(std::span<Int> values, void* stream) {
    Stage& stage = stage_for(stream, values.size_bytes());
    const std::span<std::byte> host = stage.download(std::as_bytes(values));
    stage.wait();
    host_->sum(std::span(reinterpret_cast<Int*>(host.data()), values.size()), nullptr);
    stage.upload(host, values.data());
  }

  int rank_;
  bool is_direct_;
  std::unique_ptr<Network> host_;
  std::map<void*, Stage> stages_;
  Exchange staged_;
};

}  // namespace

std::unique_ptr<Network> make_gpu_mpi_network(const World& world, bool mpi_reads_gpu_memory) {
  return std::make_unique<GpuMpiNetwork>(world, mpi_reads_gpu_memory);
}

}  // namespace tessera
