// How a kernel tells other ranks that it has written into their memory, and waits until they have written into its own.
#pragma once

#include <cstdint>

namespace tessera {

// A run of a few days would wrap 32 bits.
using Turn = std::uint64_t;

// Of one rank on one channel, in its GPU's memory.
struct SendProgress {
  Turn turn;
  std::uint64_t sent_at;  // on the GPU's clock
  unsigned blocks_done;
};

// The limit on a kernel's wait for another rank.
struct SpinDeadline {
  std::uint64_t nanoseconds = 0;
  int* late_rank = nullptr;  // in pinned host memory: -1, or the rank that was given up on
};

// The kernel's last block begins the next turn, and writes its number to the receivers.
struct Signals {
  SendProgress* progress = nullptr;  // null for none
  Turn* const* receivers = nullptr;
  int count = 0;
};

// Two for each multiprocessor of a large GPU. On a shared one, they take the room of the ranks that they wait for.
constexpr int most_waiting_blocks(bool ranks_share_gpus) { return ranks_share_gpus ? 8 : 264; }

// Each block waits until the senders have reached this rank's turn.
struct Arrivals {
  const SendProgress* progress = nullptr;  // null for none
  Turn* turns = nullptr;                   // by rank
  const int* senders = nullptr;
  int count = 0;
  SpinDeadline deadline{};
  int most_blocks = 0;      // a larger kernel would take too much of the GPU, so one warp waits ahead of it
  std::uint64_t delay = 0;  // nanoseconds from this rank's send, where a link is only modelled
};

}  // namespace tessera
