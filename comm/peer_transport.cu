#include <optional>

#include "comm/channel_transport.hpp"
#include "comm/local_copies.hpp"
#include "comm/node_sum.cuh"

namespace tessera {
namespace {

class PeerTransport final : public ChannelTransport {
 public:
  PeerTransport(const World& world, const Nodes& nodes, std::unique_ptr<Mailboxes> mailboxes,
                std::unique_ptr<Network> network, std::unique_ptr<Lanes> lanes)
      : ChannelTransport(world, nodes, std::move(network), true),
        mailboxes_(std::move(mailboxes)),
        lanes_(std::move(lanes)),
        occasional_(make_node_channel()),
        answers_(make_node_channel()) {
    constexpr std::size_t kFirstRoom = 1 << 16;
    for (int rank = 0; rank < world.size(); ++rank) {
      if (rank != world.rank() && is_near(rank)) room_out_.push_back({rank, kFirstRoom});
    }
    room_in_ = room_out_;
    occasional_->connect(room_out_, room_in_);
    std::vector<Parcel> tokens = room_out_;
    for (Parcel& token : tokens) token.size = sizeof(int);
    answers_->connect(tokens, tokens);

    // With more counterparts than this for each rank, NCCL's own sum does better.
    constexpr int kMostNodes = 16;
    const auto is_like_this_one = [&](const std::vector<int>& ranks) { return ranks.size() == room_in_.size() + 1; };
    if (std::ranges::all_of(nodes.members(), is_like_this_one) && !room_in_.empty() && nodes.count() <= kMostNodes)
      sum_.emplace(*this, nodes, world.rank());
  }

  // This is for searches: it waits for the stream.
  void exchange(const Exchange& all_messages, void* stream) override {
    const Exchange messages = copy_own_messages(all_messages, world_.rank(), stream);
    Exchange near;
    Exchange far;
    for (const auto& message : messages.sends) (is_near(message.peer) ? near : far).sends.push_back(message);
    for (const auto& message : messages.receives) (is_near(message.peer) ? near : far).receives.push_back(message);
    exchange_within_node(near, stream);
    ChannelTransport::exchange(far, stream);
  }

  void sum(std::span<std::int32_t> values, void* stream) override { add(values, stream); }
  void sum(std::span<std::int64_t> values, void* stream) override { add(values, stream); }

  void sum_in_stages(const StagedSum& stages, void* stream) override {
    const std::size_t bytes = std::visit([](auto words) { return words.size_bytes(); }, stages.room);
    if (!sum_ || bytes > sum_->most_bytes()) return ChannelTransport::sum_in_stages(stages, stream);
    sum_->add(stages, stream);
  }

  void answer_node(void* stream) override {
    signal_on_stream(answers_->before_send(stream, 0), stream);
    answers_->after_send(stream);
    await_on_stream(answers_->before_receive(stream), stream);
  }

  void note_join() override {
    if (sum_) sum_->note_join();
    ChannelTransport::note_join();
  }

  void check_health() override {
    mailboxes_->check_health();
    if (lanes_) lanes_->check_health();
    ChannelTransport::check_health();
  }

  void limit_waits(double seconds) override {
    mailboxes_->limit_waits(seconds);
    // Their kernels must have ended when the network gives up, since its abort frees what they read.
    if (lanes_) lanes_->limit_waits(0.9 * seconds);
    ChannelTransport::limit_waits(seconds);
  }

  void await(void* stream) override {
    ChannelTransport::await(stream);
    check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "running kernels");
    check_health();
  }

 private:
  std::unique_ptr<Mailbox> make_mailbox() override { return mailboxes_->make(); }
  std::unique_ptr<Lane> make_lane() override { return lanes_ ? lanes_->make() : make_network_lane(); }
  [[nodiscard]] bool is_near(int rank) const { return nodes_.are_near(rank, world_.rank()); }

  // Both ends of a parcel grow it alike. Returns the most bytes for one peer.
  static std::size_t make_room(std::vector<Parcel>& room, const std::vector<Parcel>& messages) {
    std::size_t most = 0;
    for (Parcel& parcel : room) {
      std::size_t bytes = 0;
      for (const Parcel& message : messages) bytes += message.peer == parcel.peer ? message.size : 0;
      if (bytes > parcel.size) parcel.size = divide_up<std::size_t>(bytes + bytes / 2, 256) * 256;
      most = std::max(most, bytes);
    }
    return most;
  }

  void exchange_within_node(const Exchange& messages, void* stream) {
    const std::size_t used =
        std::max(make_room(room_out_, parcels_of(messages.sends)), make_room(room_in_, parcels_of(messages.receives)));
    // Once the hosts have met to connect, all ranks have read the parcels before these.
    check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "running kernels");
    const Channel::Addresses& addresses = occasional_->connect(room_out_, room_in_);

    const Signals signals = occasional_->before_send(stream, used);
    for (std::size_t i = 0; i < room_out_.size(); ++i) {
      auto* next = static_cast<std::byte*>(addresses.outgoing[i]);
      for (const auto& [peer, data] : messages.sends) {
        if (peer == room_out_[i].peer)
          copy_on_gpu(std::exchange(next, next + data.size()), data.data(), data.size(), stream);
      }
    }
    signal_on_stream(signals, stream);
    occasional_->after_send(stream);

    await_on_stream(occasional_->before_receive(stream), stream);
    const auto* start = static_cast<const std::byte*>(addresses.incoming);
    for (const Parcel& room : room_in_) {
      const std::byte* next = std::exchange(start, start + room.size);
      for (const auto& [peer, data] : messages.receives) {
        if (peer == room.peer) copy_on_gpu(data.data(), std::exchange(next, next + data.size()), data.size(), stream);
      }
    }
  }

  template <class Int>
  void add(std::span<Int> values, void* stream) {
    if (!sum_ || (nodes_.count() > 1 && values.size_bytes() > sum_->most_bytes()))
      return ChannelTransport::sum(values, stream);
    const std::size_t round = sum_->most_bytes() / sizeof(Int);
    for (std::size_t done = 0; done < values.size(); done += round)
      sum_->add(values.subspan(done, std::min(round, values.size() - done)), stream);
  }

  std::unique_ptr<Mailboxes> mailboxes_;
  std::unique_ptr<Lanes> lanes_;
  std::unique_ptr<Channel> occasional_, answers_;
  std::vector<Parcel> room_out_, room_in_;  // for each other rank of the node
  std::optional<NodeSum> sum_;
};

}  // namespace

std::unique_ptr<Transport> make_peer_transport(const World& world, const Nodes& nodes,
                                               std::unique_ptr<Mailboxes> mailboxes, std::unique_ptr<Network> network,
                                               std::unique_ptr<Lanes> lanes) {
  return std::make_unique<PeerTransport>(world, nodes, std::move(mailboxes), std::move(network), std::move(lanes));
}

}  // namespace tessera
