#include "benchmarks/replay/recorded_transport.hpp"

namespace tessera {
namespace {

Tape::Buffers incoming(const Exchange& messages) {
  Tape::Buffers buffers;
  for (const auto& message : messages.receives) buffers.push_back(message.data);
  return buffers;
}

class RecordingNetwork final : public Network {
 public:
  RecordingNetwork(std::unique_ptr<Network> real, Recording& recording)
      : real_(std::move(real)), recording_(recording), tape_(recording.add_tape()) {}

  void exchange(const Exchange& messages, void* stream) override {
    real_->exchange(messages, stream);
    if (recording_.is_on) tape_.record(incoming(messages), stream);
  }

  void sum(std::span<std::int32_t> values, void* stream) override { recorded_sum(values, stream); }
  void sum(std::span<std::int64_t> values, void* stream) override { recorded_sum(values, stream); }

 private:
  template <class Int>
  void recorded_sum(std::span<Int> values, void* stream) {
    real_->sum(values, stream);
    if (recording_.is_on) tape_.record({std::as_writable_bytes(values)}, stream);
  }

  std::unique_ptr<Network> real_;
  Recording& recording_;
  Tape& tape_;
};

// One direction of an exchange.
struct Load {
  double near_bytes = 0;
  double far_bytes = 0;
  std::set<int> far_peers;

  Load(const std::vector<Parcel>& parcels, const Recording& recording) {
    for (const auto [peer, size] : parcels) {
      const bool is_near = recording.nodes.are_near(peer, recording.rank);
      if (peer != recording.rank) (is_near ? near_bytes : far_bytes) += static_cast<double>(size);
      if (!is_near) far_peers.insert(peer);
    }
  }
};

// Stands in for NCCL.
class ReplayedNetwork final : public Network {
 public:
  explicit ReplayedNetwork(Playing& playing) : playing_(playing), tape_(playing.take_tape()) {}

  void exchange(const Exchange& messages, void* stream) override {
    const Recording& recording = playing_.recording;
    const Load out(parcels_of(messages.sends), recording);
    const Load in(parcels_of(messages.receives), recording);
    const bool with_all = std::ssize(in.far_peers) == ranks() - recording.nodes.ranks_beside(recording.rank);
    tape_.play(incoming(messages),
               playing_.links.exchange(std::max(out.near_bytes, in.near_bytes), std::max(out.far_bytes, in.far_bytes),
                                       with_all),
               stream);
  }

  void sum(std::span<std::int32_t> values, void* stream) override { play_sum(std::as_writable_bytes(values), stream); }
  void sum(std::span<std::int64_t> values, void* stream) override { play_sum(std::as_writable_bytes(values), stream); }

  [[nodiscard]] bool needs_host() const override { return false; }

 private:
  [[nodiscard]] int ranks() const { return static_cast<int>(playing_.recording.nodes.of_rank.size()); }

  void play_sum(std::span<std::byte> bytes, void* stream) {
    const double time =
        playing_.links.sum(static_cast<double>(bytes.size()), ranks(), playing_.recording.nodes.count());
    tape_.play({bytes}, time, stream);
  }

  Playing& playing_;
  Tape& tape_;
};

}  // namespace

std::unique_ptr<Network> recording_network(std::unique_ptr<Network> real, Recording& recording) {
  return std::make_unique<RecordingNetwork>(std::move(real), recording);
}

std::unique_ptr<Network> replayed_network(Playing& playing) { return std::make_unique<ReplayedNetwork>(playing); }

}  // namespace tessera
