#pragma once

#include "comm/lane.hpp"
#include "comm/mailbox.hpp"
#include "comm/transfer_device.hpp"

namespace tessera {

// Puts a network's operations in order across streams, and makes channels over it.
class ChannelTransport : public Transport {
 public:
  ChannelTransport(const World& world, Nodes nodes, std::unique_ptr<Network> network, bool on_gpu);

  void exchange(const Exchange& messages, void* stream) override;
  void sum(std::span<std::int32_t> values, void* stream) override;
  void sum(std::span<std::int64_t> values, void* stream) override;
  void sum_in_stages(const StagedSum& stages, void* stream) override;

  [[nodiscard]] const Nodes& nodes() const override { return nodes_; }
  std::unique_ptr<Channel> make_channel() override;
  std::unique_ptr<Channel> make_node_channel() override;

  // Its parcels cross the network together with those of other such lanes.
  std::unique_ptr<Lane> make_network_lane();

  void depart(void* stream) override;
  void note_join() override { device_->forget_milestones(); }

  [[nodiscard]] bool needs_host() const override { return network_->needs_host(); }
  void check_health() override { network_->check_health(); }
  void limit_waits(double seconds) override { network_->limit_waits(seconds); }
  void await(void* stream) override { network_->await(stream); }
  void abort() override { network_->abort(); }

 protected:
  // Null if all parcels go through the network.
  virtual std::unique_ptr<Mailbox> make_mailbox() { return nullptr; }
  virtual std::unique_ptr<Lane> make_lane() { return make_network_lane(); }

  const World& world_;
  Nodes nodes_;

 private:
  class BufferedChannel;
  class NetworkLane;

  template <class Operation>
  void in_order(void* stream, Operation operation);

  std::unique_ptr<Network> network_;
  std::unique_ptr<TransferDevice> device_;
  Exchange waiting_;  // what lanes have been given for the network since it last took their parcels
  std::uint64_t departures_ = 0;
};

}  // namespace tessera
