#include "benchmarks/replay/other_gpus.cuh"
#include "benchmarks/replay/recorded_transport.hpp"
#include "comm/channel_transport.hpp"
#include "comm/kernel_lane.cuh"
#include "comm/spin_limit.hpp"

namespace tessera {
namespace {

class RecordingLane final : public Lane {
 public:
  RecordingLane(std::unique_ptr<Lane> real, Recording& recording)
      : real_(std::move(real)), recording_(recording), tape_(recording.add_tape()) {}

  void connect(const std::vector<Parcel>& sends, std::vector<void*>& outgoing, const Receives& receives) override {
    real_->connect(sends, outgoing, receives_ = receives);
  }

  void send(void** places, std::size_t used, void* stream) override { real_->send(places, used_ = used, stream); }

  void receive(Arrivals& arrivals, void* stream) override {
    real_->receive(arrivals, stream);
    // The parcels may have come with another lane's, on its stream.
    finish_gpu_work();
    for (const auto& message : cut_to(used_, receives_)) {
      if (recording_.is_on) tape_.record({message.data}, stream);
    }
  }

 private:
  std::unique_ptr<Lane> real_;
  Recording& recording_;
  Tape& tape_;
  Receives receives_;
  std::size_t used_ = 0;
};

class RecordingLanes final : public Lanes {
 public:
  RecordingLanes(const World& world, Recording& recording)
      : recording_(recording), carrier_(world, recording.nodes, make_gpu_mpi_network(world, false), true) {}

  std::unique_ptr<Lane> make() override {
    return std::make_unique<RecordingLane>(carrier_.make_network_lane(), recording_);
  }

 private:
  Recording& recording_;
  ChannelTransport carrier_;
};

// Times are in nanoseconds on the GPU's clock. The lanes of a rank take turns at its adapter.
struct ModelledWire {
  unsigned long long* adapter_is_free;
  std::uint64_t* arrival;
  std::uint64_t latency, duration;

  __device__ void end_turn() const {
    atomicMax(adapter_is_free, gpu_nanoseconds());
    *arrival = atomicAdd(adapter_is_free, duration) + duration + latency;
  }

  __device__ void put(int /*peer*/, std::size_t /*from*/, std::size_t /*to*/, std::size_t /*bytes*/,
                      int /*half*/) const {}

  [[nodiscard]] __device__ bool has_arrived(int /*half*/, std::uint64_t /*parcels*/) const {
    return gpu_nanoseconds() >= *arrival;
  }
};

// The kernels are the real ones, but the window has only one half.
class ReplayedLane final : public KernelLane<ModelledWire> {
 public:
  ReplayedLane(Playing& playing, unsigned long long* adapter_is_free)
      : KernelLane(most_waiting_blocks(false)),
        playing_(playing),
        others_(playing.take_tape()),
        adapter_is_free_(adapter_is_free) {}

  void connect(const std::vector<Parcel>& sends, std::vector<void*>& outgoing, const Receives& receives) override {
    KernelLane::connect(sends, outgoing, landings_ = receives);
  }

  void send(void** places, std::size_t used, void* stream) override {
    std::size_t sent = 0;
    std::size_t received = 0;
    for (const Put& put : puts_) sent += std::min(put.bytes, used);
    Tape::Buffers parts;
    for (const auto& message : cut_to(used, landings_)) received += parts.emplace_back(message.data).size();
    bytes_ = std::max(sent, received);
    if (!parts.empty()) others_.write(parts, stream);
    KernelLane::send(places, used, stream);
  }

  void receive(Arrivals& arrivals, void* stream) override {
    if (!landings_.empty()) others_.precede(stream);
    KernelLane::receive(arrivals, stream);
  }

 private:
  Halves open(std::size_t bytes, const std::vector<Parcel>& awaited, std::vector<Put>& puts) override {
    constexpr int kTalksToConnect = 4;
    for (int i = 0; i < kTalksToConnect; ++i) playing_.wait_for_hosts();
    window_.resize(bytes);
    std::byte* place = window_.data();
    for (std::size_t i = 0; i < awaited.size(); ++i)
      landings_[i].data = {std::exchange(place, place + awaited[i].size), landings_[i].data.size()};
    puts_ = puts;
    return {window_.data(), 0};
  }

  ModelledWire wire() override {
    return {adapter_is_free_, arrival_.data(), static_cast<std::uint64_t>(1e3 * playing_.links.far_direct_latency),
            static_cast<std::uint64_t>(static_cast<double>(bytes_) / playing_.links.far_gigabytes)};
  }

  SpinDeadline deadline() override { return limit_.deadline(); }

  Playing& playing_;
  OtherGpus others_;
  unsigned long long* adapter_is_free_;
  DeviceBuffer<std::uint64_t> arrival_{1};
  DeviceBuffer<std::byte> window_;
  Receives landings_;  // in the window
  std::vector<Put> puts_;
  std::size_t bytes_ = 0;
  SpinLimit limit_;
};

class ReplayedLanes final : public Lanes {
 public:
  explicit ReplayedLanes(Playing& playing) : playing_(playing) {}

  std::unique_ptr<Lane> make() override { return std::make_unique<ReplayedLane>(playing_, adapter_is_free_.data()); }

 private:
  Playing& playing_;
  DeviceBuffer<unsigned long long> adapter_is_free_{1};
};

}  // namespace

std::unique_ptr<Lanes> recording_lanes(const World& world, Recording& recording) {
  return std::make_unique<RecordingLanes>(world, recording);
}

std::unique_ptr<Lanes> replayed_lanes(Playing& playing) { return std::make_unique<ReplayedLanes>(playing); }

}  // namespace tessera
