#include "benchmarks/replay/recorded_world.hpp"

#include <stdexcept>
#include <string>

namespace tessera {
namespace {

// A simulation needs neither MPI itself nor a part of its ranks.
class StandIn : public Communicator {
 public:
  explicit StandIn(const World& real) : real_(real.communicator()) {}

  [[nodiscard]] int rank() const override { return real_.rank(); }
  [[nodiscard]] int size() const override { return real_.size(); }
  [[nodiscard]] int mpi_handle() const override { throw std::logic_error("MPI cannot be recorded"); }
  std::unique_ptr<Communicator> split(int /*part*/) override { throw std::logic_error("a split cannot be recorded"); }

 protected:
  Communicator& real_;
};

class RecordingWorld final : public StandIn {
 public:
  RecordingWorld(const World& real, Recording& recording) : StandIn(real), recording_(recording) {}

  void join(const Records& records) override {
    real_.join(records);
    keep(records.own, records.joined);
  }

  void scatter(std::span<const std::byte> whole, std::span<std::byte> own, std::size_t record_bytes,
               std::span<const int> counts) override {
    real_.scatter(whole, own, record_bytes, counts);
    keep({}, own);
  }

  void broadcast(std::span<std::byte> bytes) override {
    real_.broadcast(bytes);
    keep({}, bytes);
  }

  unsigned any_of(unsigned bits) override {
    bits = real_.any_of(bits);
    keep({}, std::as_bytes(std::span(&bits, 1)));
    return bits;
  }

 private:
  void keep(std::span<const std::byte> said, std::span<const std::byte> heard) {
    if (recording_.is_on) recording_.talks.push_back({{said.begin(), said.end()}, {heard.begin(), heard.end()}});
  }

  Recording& recording_;
};

class ReplayedWorld final : public StandIn {
 public:
  ReplayedWorld(const World& real, Playing& playing) : StandIn(real), playing_(playing) {}

  void join(const Records& records) override { play(records.own, records.joined); }
  void broadcast(std::span<std::byte> bytes) override { play({}, bytes); }

  void scatter(std::span<const std::byte> /*whole*/, std::span<std::byte> own, std::size_t /*record_bytes*/,
               std::span<const int> /*counts*/) override {
    play({}, own);
  }

  unsigned any_of(unsigned bits) override {
    unsigned others = 0;
    play({}, std::as_writable_bytes(std::span(&others, 1)));
    return bits | others;
  }

 private:
  void play(std::span<const std::byte> said, std::span<std::byte> heard) {
    const Recording::Talk& talk = playing_.recording.talks.at(playing_.next_talk++);
    if (!std::ranges::equal(said, talk.said) || heard.size() != talk.heard.size()) {
      throw std::runtime_error("the replay differs from the run at message " + std::to_string(playing_.next_talk) +
                               " of " + std::to_string(playing_.recording.talks.size()));
    }
    std::ranges::copy(talk.heard, heard.begin());
    playing_.wait_for_hosts();
  }

  Playing& playing_;
};

}  // namespace

World recording_world(const World& real, Recording& recording) {
  return {std::make_shared<RecordingWorld>(real, recording), real.node()};
}

World replayed_world(const World& real, Playing& playing) {
  return {std::make_shared<ReplayedWorld>(real, playing), real.node()};
}

}  // namespace tessera
