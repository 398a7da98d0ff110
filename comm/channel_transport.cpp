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

// A parcel is written into its receiver's mailbox if that is in reach, and otherwise into a buffer for the network.
class ChannelTransport::BufferedChannel final : public Channel {
 public:
  BufferedChannel(ChannelTransport& transport, bool leaves_node)
      : transport_(transport),
        device_(*transport.device_),
        mailbox_(transport.make_mailbox()),
        uses_network_(leaves_node || !mailbox_) {}

  const Addresses& connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    const bool is_new = std::exchange(parcels_, std::pair(sends, receives)) != std::pair(sends, receives);
    if (transport_.world_.any_of(is_new ? 1 : 0) == 0) return addresses_;
    outdate_graphs();
    device_.finish_all_work();
    messages_ = {};
    incoming_ = outgoing_ = nullptr;
    if (!mailbox_) incoming_ = device_.allocate(bytes_in(receives));
    addresses_ =
        mailbox_ ? mailbox_->connect(sends, receives) : Addresses{std::vector<void*>(sends.size()), incoming_.get()};
    place_receives(sends, receives);
    place_sends(sends);
    return addresses_;
  }

  Signals before_send(void* stream, std::size_t used) override {
    return mailbox_ ? mailbox_->signals(stream, used) : Signals{};
  }

  void after_send(void* stream) override { departure_ = transport_.book(messages_, stream); }

  Arrivals before_receive(void* stream) override {
    uses_network_ ? transport_.await_departure(departure_, stream) : device_.follow_milestones(stream);
    return mailbox_ ? mailbox_->arrivals(stream) : Arrivals{};
  }

 private:
  // A rank writes its parcels for itself where it will read them.
  void place_receives(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) {
    const int rank = transport_.world_.rank();
    auto* place = static_cast<std::byte*>(addresses_.incoming);
    auto own = sends.begin();
    for (const auto [peer, size] : receives) {
      if (peer == rank) {
        own = std::ranges::find(own, sends.end(), rank, &Parcel::peer);
        addresses_.outgoing[own++ - sends.begin()] = place;
      } else if (!mailbox_ || !mailbox_->reaches(peer)) {
        messages_.receive(peer, place, size);
      }
      place += size;
    }
  }

  void place_sends(const std::vector<Parcel>& sends) {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < sends.size(); ++i) bytes += addresses_.outgoing[i] == nullptr ? sends[i].size : 0;
    outgoing_ = device_.allocate(bytes);
    auto* place = static_cast<std::byte*>(outgoing_.get());
    for (std::size_t i = 0; i < sends.size(); ++i) {
      if (addresses_.outgoing[i] != nullptr) continue;
      messages_.send(sends[i].peer, place, sends[i].size);
      addresses_.outgoing[i] = std::exchange(place, place + sends[i].size);
    }
  }

  ChannelTransport& transport_;
  TransferDevice& device_;
  std::unique_ptr<Mailbox> mailbox_;
  bool uses_network_;
  std::optional<std::pair<std::vector<Parcel>, std::vector<Parcel>>> parcels_;
  Addresses addresses_;
  std::shared_ptr<void> incoming_, outgoing_;
  Exchange messages_;  // for the network
  std::uint64_t departure_ = 0;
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

void ChannelTransport::sum_beside(std::span<std::int64_t> values, void* stream, const Receipt& receipt) {
  precede_waits(receipt());
  ChannelTransport::sum(values, stream);
}

std::unique_ptr<Channel> ChannelTransport::make_channel() { return std::make_unique<BufferedChannel>(*this, true); }
std::unique_ptr<Channel> ChannelTransport::make_node_channel() {
  return std::make_unique<BufferedChannel>(*this, false);
}

std::uint64_t ChannelTransport::book(const Exchange& messages, void* stream) {
  device_->set_milestone(stream);
  waiting_.sends.insert(waiting_.sends.end(), messages.sends.begin(), messages.sends.end());
  waiting_.receives.insert(waiting_.receives.end(), messages.receives.begin(), messages.receives.end());
  return departures_;
}

void ChannelTransport::depart(void* stream) {
  ++departures_;
  ChannelTransport::exchange(std::exchange(waiting_, {}), stream);
}

void ChannelTransport::await_departure(std::uint64_t departure, void* stream) {
  if (departure == departures_) depart(stream);
  device_->follow_milestones(stream);
}

std::unique_ptr<Transport> make_transport(const World& world, const Nodes& nodes, std::unique_ptr<Network> network,
                                          bool on_gpu) {
  return std::make_unique<ChannelTransport>(world, nodes, std::move(network), on_gpu);
}

}  // namespace tessera
