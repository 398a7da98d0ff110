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
    if (event == GraphEvent::kDrop) return unchecked_.push_back({Kind::kDrop, graphs_.drop(graph)});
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

class CheckedMailbox final : public Mailbox {
 public:
  CheckedMailbox(std::unique_ptr<Mailbox> real, Referee& referee, std::size_t number)
      : real_(std::move(real)), referee_(referee), delivery_{Kind::kDelivery, number} {}
  CheckedMailbox(const CheckedMailbox&) = delete;
  CheckedMailbox& operator=(const CheckedMailbox&) = delete;
  ~CheckedMailbox() override { referee_.release(memory()); }

  Addresses connect(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    referee_.release(memory());
    delivery_.sends = sends;
    delivery_.receives = receives;
    return real_->connect(sends, receives);
  }

  void deliver(void* stream) override {
    referee_.see(delivery_, {memory()});
    real_->deliver(stream);
  }

 private:
  // Stands for the real mailbox's, here and on the other ranks.
  [[nodiscard]] std::span<const std::byte> memory() const { return std::as_bytes(std::span(&delivery_, 1)); }

  std::unique_ptr<Mailbox> real_;
  Referee& referee_;
  Operation delivery_;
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

  void sum(std::span<std::int32_t> values, void* stream) override { checked_sum(values, stream); }
  void sum(std::span<std::int64_t> values, void* stream) override { checked_sum(values, stream); }

  std::unique_ptr<Mailbox> make_mailbox() override {
    std::unique_ptr<Mailbox> real = real_->make_mailbox();
    return real ? std::make_unique<CheckedMailbox>(std::move(real), referee_, ++mailboxes_) : nullptr;
  }

  void note_route(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) override {
    referee_.see({Kind::kRoute, 0, 0, sends, receives});
    real_->note_route(sends, receives);
  }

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
  void checked_sum(std::span<Int> values, void* stream) {
    referee_.see({Kind::kSum, sizeof(Int), values.size()}, {std::as_bytes(values)});
    real_->sum(values, stream);
  }

  Referee referee_;
  std::unique_ptr<Transport> real_;
  std::size_t mailboxes_ = 0;
};

}  // namespace

std::unique_ptr<Transport> make_checked_transport(const World& world, std::unique_ptr<Transport> real) {
  return std::make_unique<CheckedTransport>(world, std::move(real));
}

}  // namespace tessera
