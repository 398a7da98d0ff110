#pragma once

#include <chrono>
#include <deque>

#include "benchmarks/replay/tape.hpp"
#include "comm/links.hpp"
#include "comm/nodes.hpp"

namespace tessera {

// All that one rank has received in a run.
struct Recording {
  // One operation of the hosts.
  struct Talk {
    std::vector<std::byte> said;
    std::vector<std::byte> heard;
  };

  int rank;
  Nodes nodes;
  bool on_gpu;
  bool is_on = true;
  std::vector<Talk> talks{};
  std::deque<std::unique_ptr<Tape>> tapes{};

  Tape& add_tape() {
    if constexpr (TESSERA_HAS_CUDA) {
      if (on_gpu) return *tapes.emplace_back(make_gpu_tape());
    }
    return *tapes.emplace_back(make_host_tape());
  }
};

// One playing of it.
struct Playing {
  Recording& recording;
  Links links;
  std::size_t next_talk = 0;
  std::size_t next_tape = 0;

  // An operation of the hosts is taken to last as long as one of NCCL's.
  void wait_for_hosts() const {
    const std::chrono::duration<double, std::micro> latency(recording.nodes.count() > 1 ? links.far_latency
                                                                                        : links.near_latency);
    for (const auto end = std::chrono::steady_clock::now() + latency; std::chrono::steady_clock::now() < end;) continue;
  }

  Tape& take_tape() {
    Tape& tape = *recording.tapes.at(next_tape++);
    tape.rewind();
    return tape;
  }
};

}  // namespace tessera
