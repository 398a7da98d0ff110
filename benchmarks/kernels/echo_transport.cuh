#pragma once

#include <algorithm>

#include "comm/local_copies.hpp"

namespace tessera {

// Stands in for the other ranks. It fills what a rank receives from its largest message, so that no kernel is timed on
// zeros. Once silent, it leaves that data in place and costs nothing.
class EchoTransport final : public Transport {
 public:
  void exchange(const Exchange& messages, void* stream) override {
    if (silent_ || messages.sends.empty()) return;
    const auto size = [](const auto& message) { return message.data.size(); };
    const std::span<const std::byte> sent = std::ranges::max(messages.sends, {}, size).data;
    for (const auto& [peer, data] : messages.receives)
      copy_on_gpu(data.data(), sent.data(), std::min(data.size(), sent.size()), stream);
  }

  void sum(std::span<std::int32_t> /*values*/, void* /*stream*/) override {}
  void sum(std::span<std::int64_t> /*values*/, void* /*stream*/) override {}

  void fall_silent() { silent_ = true; }

 private:
  bool silent_ = false;
};

}  // namespace tessera
