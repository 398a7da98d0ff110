#pragma once

#include <algorithm>

#include "comm/network.hpp"
#include "core/cuda_check.hpp"

namespace tessera {

inline void copy_on_gpu(void* to, const void* from, std::size_t bytes, void* stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)), "copying a message");
}

// Most of a migration is a rank's message to itself, which need not leave its GPU. Returns the other messages.
inline Exchange copy_own_messages(Exchange messages, int rank, void* stream) {
  const auto is_own = [rank](const auto& message) { return message.peer == rank; };
  auto receive = messages.receives.begin();
  for (const auto& send : messages.sends) {
    if (!is_own(send)) continue;
    receive = std::find_if(receive, messages.receives.end(), is_own);
    copy_on_gpu((receive++)->data.data(), send.data.data(), send.data.size(), stream);
  }
  std::erase_if(messages.sends, is_own);
  std::erase_if(messages.receives, is_own);
  return messages;
}

}  // namespace tessera
