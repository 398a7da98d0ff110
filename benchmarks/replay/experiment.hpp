// Predicts a step's time on several GPUs with one. All ranks run on the GPU that they share, and the busiest records
// what it receives. It then takes the same steps alone, with the links' delays, and must send the same bits.
#pragma once

#include "cli/command_line.hpp"
#include "comm/links.hpp"

namespace tessera {

struct ReplayRequest {
  Command command;
  std::optional<int> rank;
  int warm_searches = 2;
  int searches = 4;
  Links links;
  std::vector<double> latency_factors;
};

// All ranks call it, and the replayed one prints a JSON object.
void record_and_replay(const World& world, const ReplayRequest& request);

}  // namespace tessera
