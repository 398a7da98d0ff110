#include "comm/channel_transport.hpp"

#include <algorithm>
#include <optional>

#include "core/graph_watch.hpp"

namespace tessera {
namespace {

std::unique_ptr<TransferDevice> make_device([[maybe_unused]] bool on_gpu) {
  if constexpr (TESSERA_HAS_CUDA) {
    if (on_gpu) return make_gpu_transfer_device();
  }
  return std::make_unique<TransferDevice>();
}

}  // namespace

class ChannelTransport::NetworkLane final : public Lane {
 public:
  explicit NetworkLane(ChannelTransport& transport) : transport_(transport) {}

  void connect(const std::vector<Parcel>& sends, std::vector<void*>& outgoing, const Receives& receives) override {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < sends.size(); ++i) bytes += outgoing[i] == nullptr ? sends[i].size : 0;
    memory_ = nullptr;
    memory_ = transport_.device_->allocate(bytes, nullptr);
    messages_ = {{}, receives};
    auto* place = static_cast<std::byte*>(memory_.get());
    for (std::size_t i = 0; i < sends.size(); ++i) {
      if (outgoing[i] != nullptr) continue;
      messages_.send(sends[i].peer, place, sends[i].size);
      outgoing[i] = std::exchange(place, place + sends[i].size);
    }
  }

  void send(void** /*places*/, std::size_t used, void* /*stream*/) override {
    std::ranges::copy(cut_to(used, messages_.sends), std::back_inserter(transport_.waiting_.sends));
    std::ranges::copy(cut_to(used, messages_.receives), std::back_inserter(transport_.waiting_.receives));
    departure_ = transport_.departures_;
  }

  void receive(Arrivals& /*arrivals*/, void* stream) override {
    if (departure_ == transport_.departures_) transport_.depart(stream);
  }

 private:
  ChannelTransport& transport_;
  std::shared_ptr<void> memory_;
  Exchange messages_;
  std::uint64_t departure_ = 0;
};

// A parcel is written into its receiver's mailbox if that is in reach, and otherwise goes by the lane.
class ChannelTransport::BufferedChannel final : public Channel {
 public:
  BufferedChannel(ChannelTransport& transport, bool leaves_node)
      : transport_(transport),
        device_(*transport.device_),
        mailbox_(transport.make_mailbox()),
        lane_(leaves_node || !mailbox_ ? transport.make_lane() : nullptr) {}

  const Addresses& connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    const bool is_new = std::exchange(parcels_, std::pair(sends, receives)) != std::pair(sends, receives);
    if (transport_.world_.any_of(is_new ? 1 : 0) == 0) return addresses_;
    outdate_graphs();
    device_.finish_all_work();
    incoming_ = nullptr;
    if (!mailbox_) incoming_ = device_.allocate(bytes_in(receives), nullptr);
    addresses_ =
        mailbox_ ? mailbox_->connect(sends, receives) : Addresses{std::vector<void*>(sends.size()), incoming_.get()};
    const Lane::Receives distant = place_receives(sends, receives);
    if (lane_) lane_->connect(sends, addresses_.outgoing, distant);
    places_ = device_.allocate(sends.size() * sizeof(void*), static_cast<const void*>(addresses_.outgoing.data()));
    addresses_.places = static_cast<void**>(places_.get());
    return addresses_;
  }

  Signals before_send(void* stream, std::size_t used) override {
    used_ = used;
    return mailbox_ ? mailbox_->signals(stream, used) : Signals{};
  }

  void after_send(void* stream) override {
    if (lane_) lane_->send(addresses_.places, used_, stream);
    device_.set_milestone(stream);
  }

  Arrivals before_receive(void* stream) override {
    device_.follow_milestones(stream);
    Arrivals arrivals = mailbox_ ? mailbox_->arrivals(stream) : Arrivals{};
    if (lane_) lane_->receive(arrivals, stream);
    return arrivals;
  }

 private:
  // A rank writes its parcels for itself where it will read them. Returns those that no mailbox brings.
  Lane::Receives place_receives(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) {
    const int rank = transport_.world_.rank();
    auto* place = static_cast<std::byte*>(addresses_.incoming);
    auto own = sends.begin();
    Lane::Receives distant;
    for (const auto [peer, size] : receives) {
      if (peer == rank) {
        own = std::ranges::find(own, sends.end(), rank, &Parcel::peer);
        addresses_.outgoing[own++ - sends.begin()] = place;
      } else if (!mailbox_ || !mailbox_->reaches(peer)) {
        distant.push_back({peer, {place, size}});
      }
      place += size;
    }
    return distant;
  }

  ChannelTransport& transport_;
  TransferDevice& device_;
  std::unique_ptr<Mailbox> mailbox_;
  std::unique_ptr<Lane> lane_;
  std::optional<std::pair<std::vector<Parcel>, std::vector<Parcel>>> parcels_;
  Addresses addresses_;
  std::shared_ptr<void> incoming_, places_;
  std::size_t used_ = 0;
};

ChannelTransport::ChannelTransport(const World& world, Nodes nodes, std::unique_ptr<Network> network, bool on_gpu)
    : world_(world), nodes_(std::move(nodes)), network_(std::move(network)), device_(make_device(on_gpu)) {}

// It both sends and waits.
template <class Operation>
void ChannelTransport::in_order(void* stream, Operation operation) {
  device_->follow_milestones(stream);
  operation();
  device_->set_milestone(stream);
}

void ChannelTransport::exchange(const Exchange& messages, void* stream) {
  if (messages.sends.empty() && messages.receives.empty()) return;
  in_order(stream, [&] { network_->exchange(messages, stream); });
}

void ChannelTransport::sum(std::span<std::int32_t> values, void* stream) {
  in_order(stream, [&] { network_->sum(values, stream); });
}

void ChannelTransport::sum(std::span<std::int64_t> values, void* stream) {
  in_order(stream, [&] { network_->sum(values, stream); });
}

void ChannelTransport::sum_in_stages(const StagedSum& stages, void* stream) {
  stages.do_in_room([&](auto words) { this->sum(words, stream); });
}

std::unique_ptr<Channel> ChannelTransport::make_channel() { return std::make_unique<BufferedChannel>(*this, true); }
std::unique_ptr<Channel> ChannelTransport::make_node_channel() {
  return std::make_unique<BufferedChannel>(*this, false);
}

std::unique_ptr<Lane> ChannelTransport::make_network_lane() { return std::make_unique<NetworkLane>(*this); }

void ChannelTransport::depart(void* stream) {
  ++departures_;
  ChannelTransport::exchange(std::exchange(waiting_, {}), stream);
}

std::unique_ptr<Transport> make_transport(const World& world, const Nodes& nodes, std::unique_ptr<Network> network,
                                          bool on_gpu) {
  return std::make_unique<ChannelTransport>(world, nodes, std::move(network), on_gpu);
}

}  // namespace tessera
