#include <algorithm>

#include "benchmarks/replay/tape.hpp"

namespace tessera {
namespace {

class HostTape final : public Tape {
 public:
  void record(const Buffers& buffers, void* /*stream*/) override {
    for (const std::span<std::byte> buffer : buffers) bytes_.insert(bytes_.end(), buffer.begin(), buffer.end());
  }

  void rewind() override { rest_ = bytes_; }

  void play(const Buffers& buffers, double /*microseconds*/, void* /*stream*/) override {
    for (const std::span<std::byte> buffer : buffers) {
      const std::size_t size = std::min(buffer.size(), rest_.size());
      std::ranges::copy(rest_.first(size), buffer.begin());
      rest_ = rest_.subspan(size);
    }
  }

 private:
  std::vector<std::byte> bytes_;
  std::span<const std::byte> rest_;
};

}  // namespace

std::unique_ptr<Tape> make_host_tape() { return std::make_unique<HostTape>(); }

}  // namespace tessera
