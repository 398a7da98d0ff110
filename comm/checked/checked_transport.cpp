#include "comm/checked/graph_ledger.hpp"
#include "core/error.hpp"

namespace tessera {
namespace {

using Kind = Operation::Kind;

// A rank's operations are compared with the other ranks' at each that all of them take part in, or after its capture.
class Referee {
 public:
  explicit Referee(const World& world) : world_(world.split(0)) {}

  void see(const Operation& operation, const GraphLedger::Buffers& buffers = {}) {
    graphs_.add(operation, buffers);
    if (graphs_.current() != GraphEvent::kRepeat) unchecked_.push_back(operation);
    if (graphs_.current() == GraphEvent::kEnd && !operation.is_between_neighbours()) compare();
  }

  void see(GraphEvent event, const void* graph) {
    if (event == GraphEvent::kDrop) return graphs_.drop(graph);
    if (event == GraphEvent::kEnd) {
      const bool was_capture = graphs_.current() == GraphEvent::kCapture;
      graphs_.end();
      if (was_capture) compare();
      return;
    }
    unchecked_.push_back({event == GraphEvent::kCapture ? Kind::kCapture : Kind::kLaunch, graphs_.begin(event, graph)});
    compare();
  }

  void release(std::span<const std::byte> memory) { graphs_.release(memory); }

 private:
  void compare() {
    if (const auto mismatch = find_mismatch(gather_operations(world_, std::exchange(unchecked_, {}))))
      throw SharedError("the ranks are out of step: " + *mismatch);
  }

  World world_;
  GraphLedger graphs_;
  Operations unchecked_;
};

class CheckedChannel final : public Channel {
 public:
  CheckedChannel(std::unique_ptr<Channel> real, Referee& referee, std::size_t number)
      : real_(std::move(real)), referee_(referee), parcels_{Kind::kConnection, number} {}
  CheckedChannel(const CheckedChannel&) = delete;
  CheckedChannel& operator=(const CheckedChannel&) = delete;
  ~CheckedChannel() override { referee_.release(memory()); }

  const Addresses& connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    const Operation connection{Kind::kConnection, parcels_.number, 0, sends, receives};
    referee_.see(connection);
    const Addresses& addresses = real_->connect(sends, receives);
    const bool has_moved = addresses.outgoing != addresses_.outgoing || addresses.incoming != addresses_.incoming;
    if (has_moved || connection != parcels_) referee_.release(memory());
    parcels_ = connection;
    return addresses_ = addresses;
  }

  Signals before_send(void* stream, std::size_t used) override {
    see(Kind::kSend);
    return real_->before_send(stream, used);
  }

  void after_send(void* stream) override { real_->after_send(stream); }

  Arrivals before_receive(void* stream) override {
    see(Kind::kReceipt);
    return real_->before_receive(stream);
  }

 private:
  // Stands for the real channel's, here and on the other ranks.
  [[nodiscard]] std::span<const std::byte> memory() const { return std::as_bytes(std::span(&parcels_, 1)); }

  void see(Kind kind) { referee_.see({kind, parcels_.number, 0, parcels_.sends, parcels_.receives}, {memory()}); }

  std::unique_ptr<Channel> real_;
  Referee& referee_;
  Operation parcels_;
  Addresses addresses_;
};

class CheckedTransport final : public Transport {
 public:
  CheckedTransport(const World& world, std::unique_ptr<Transport> real) : referee_(world), real_(std::move(real)) {}

  void exchange(const Exchange& messages, void* stream) override {
    GraphLedger::Buffers buffers;
    for (const auto& message : messages.sends) buffers.push_back(message.data);
    for (const auto& message : messages.receives) buffers.emplace_back(message.data);
    referee_.see({Kind::kExchange, 0, 0, parcels_of(messages.sends), parcels_of(messages.receives)}, buffers);
    real_->exchange(messages, stream);
  }

  void sum(std::span<std::int32_t> values, void* stream) override { real_->sum(seen(values), stream); }
  void sum(std::span<std::int64_t> values, void* stream) override { real_->sum(seen(values), stream); }

  void sum_in_stages(const StagedSum& stages, void* stream) override {
    std::visit([&](auto words) { this->seen(words); }, stages.room);
    real_->sum_in_stages(stages, stream);
  }

  [[nodiscard]] const Nodes& nodes() const override { return real_->nodes(); }

  std::unique_ptr<Channel> make_channel() override {
    return std::make_unique<CheckedChannel>(real_->make_channel(), referee_, ++channels_);
  }

  std::unique_ptr<Channel> make_node_channel() override {
    return std::make_unique<CheckedChannel>(real_->make_node_channel(), referee_, ++channels_);
  }

  void answer_node(void* stream) override { real_->answer_node(stream); }
  void depart(void* stream) override { real_->depart(stream); }
  void note_join() override { real_->note_join(); }

  void note(GraphEvent event, const void* graph) override {
    referee_.see(event, graph);
    real_->note(event, graph);
  }

  [[nodiscard]] bool needs_host() const override { return real_->needs_host(); }
  void check_health() override { real_->check_health(); }
  void limit_waits(double seconds) override { real_->limit_waits(seconds); }
  void await(void* stream) override { real_->await(stream); }
  void abort() override { real_->abort(); }

 private:
  template <class Int>
  std::span<Int> seen(std::span<Int> values) {
    referee_.see({Kind::kSum, sizeof(Int), values.size()}, {std::as_bytes(values)});
    return values;
  }

  Referee referee_;
  std::unique_ptr<Transport> real_;
  std::size_t channels_ = 0;
};

}  // namespace

std::unique_ptr<Transport> make_checked_transport(const World& world, std::unique_ptr<Transport> real) {
  return std::make_unique<CheckedTransport>(world, std::move(real));
}

}  // namespace tessera
