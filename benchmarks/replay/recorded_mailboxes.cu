#include "benchmarks/replay/other_gpus.cuh"
#include "benchmarks/replay/recorded_transport.hpp"
#include "comm/transfer_kernel.cuh"
#include "core/device_backend.cuh"

namespace tessera {
namespace {

// What a mailbox's parcels hold from the node's other ranks.
Tape::Buffers written_parts(const Mailbox& mailbox, const std::vector<Parcel>& receives, void* incoming,
                            std::size_t used) {
  Tape::Buffers parts;
  auto* next = static_cast<std::byte*>(incoming);
  for (const auto [peer, size] : receives) {
    if (mailbox.reaches(peer)) parts.emplace_back(next, std::min(size, used));
    next += size;
  }
  return parts;
}

class RecordingMailbox final : public Mailbox {
 public:
  RecordingMailbox(std::unique_ptr<Mailbox> real, Recording& recording)
      : real_(std::move(real)), recording_(recording), tape_(recording.add_tape()) {}

  [[nodiscard]] bool reaches(int other_rank) const override { return real_->reaches(other_rank); }

  Channel::Addresses connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    receives_ = receives;
    return addresses_ = real_->connect(sends, receives);
  }

  Signals signals(void* stream, std::size_t used) override { return real_->signals(stream, used_ = used); }

  Arrivals arrivals(void* stream) override {
    await_on_stream(real_->arrivals(stream), stream);
    if (recording_.is_on) tape_.record(written_parts(*this, receives_, addresses_.incoming, used_), stream);
    return {};
  }

 private:
  std::unique_ptr<Mailbox> real_;
  Recording& recording_;
  Tape& tape_;
  std::vector<Parcel> receives_;
  Channel::Addresses addresses_;
  std::size_t used_ = 0;
};

// The kernels are the real ones. They write to memory of their own GPU, and their signal comes back as the others'.
class ReplayedMailbox final : public Mailbox {
 public:
  explicit ReplayedMailbox(Playing& playing) : playing_(playing), others_(playing.take_tape()) {}

  [[nodiscard]] bool reaches(int other_rank) const override {
    const Recording& recording = playing_.recording;
    return other_rank != recording.rank && recording.nodes.are_near(other_rank, recording.rank);
  }

  Channel::Addresses connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    constexpr int kTalksToConnect = 6;
    for (int i = 0; i < kTalksToConnect; ++i) playing_.wait_for_hosts();
    sends_ = sends;
    receives_ = receives;
    outgoing_.resize(bytes_in(sends));
    incoming_.resize(bytes_in(receives));
    Channel::Addresses addresses{{}, incoming_.data()};
    std::byte* next = outgoing_.data();
    for (const auto [peer, size] : sends)
      addresses.outgoing.push_back(reaches(peer) ? std::exchange(next, next + size) : nullptr);
    return addresses;
  }

  Signals signals(void* stream, std::size_t used) override {
    parts_ = written_parts(*this, receives_, incoming_.data(), used);
    std::size_t sent = 0;
    std::size_t received = 0;
    for (const auto [peer, size] : sends_) sent += reaches(peer) ? std::min(size, used) : 0;
    for (const std::span<std::byte> part : parts_) received += part.size();
    delay_ = static_cast<std::uint64_t>(1e3 * playing_.links.direct(static_cast<double>(std::max(sent, received))));
    if (sent == 0 && parts_.empty()) return {};
    if (!parts_.empty()) others_.write(parts_, stream);
    return {progress_.data(), receivers_.data(), 1};
  }

  Arrivals arrivals(void* stream) override {
    if (parts_.empty()) return {};
    others_.precede(stream);
    return {progress_.data(), turn_.data(), senders_.data(), 1, {}, most_waiting_blocks(false), delay_};
  }

 private:
  Playing& playing_;
  OtherGpus others_;
  std::vector<Parcel> sends_, receives_;
  DeviceBuffer<std::byte> outgoing_, incoming_;
  DeviceBuffer<SendProgress> progress_{1};
  DeviceBuffer<Turn> turn_{1};
  DeviceBuffer<Turn*> receivers_{std::vector{turn_.data()}};
  DeviceBuffer<int> senders_{std::vector{0}};
  Tape::Buffers parts_;
  std::uint64_t delay_ = 0;
};

class MailboxMaker final : public Mailboxes {
 public:
  explicit MailboxMaker(std::function<std::unique_ptr<Mailbox>()> make) : make_(std::move(make)) {}

  std::unique_ptr<Mailbox> make() override { return make_(); }

 private:
  std::function<std::unique_ptr<Mailbox>()> make_;
};

}  // namespace

std::unique_ptr<Mailboxes> recording_mailboxes(std::unique_ptr<Mailboxes> real, Recording& recording) {
  return std::make_unique<MailboxMaker>([real = std::shared_ptr<Mailboxes>(std::move(real)), &recording] {
    return std::make_unique<RecordingMailbox>(real->make(), recording);
  });
}

std::unique_ptr<Mailboxes> replayed_mailboxes(Playing& playing) {
  return std::make_unique<MailboxMaker>([&playing] { return std::make_unique<ReplayedMailbox>(playing); });
}

}  // namespace tessera
