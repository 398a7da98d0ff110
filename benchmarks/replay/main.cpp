#include "benchmarks/links/links_file.hpp"
#include "benchmarks/replay/experiment.hpp"
#include "cli/exit_status.hpp"
#include "cli/shared_options.hpp"

namespace tessera {
namespace {

Options options_of(ReplayRequest& request) {
  constexpr int kMost = 1 << 20;
  request.command.job.hardware.ranks_per_node = 8;
  const auto add_factor = [&](const std::string& word) { request.latency_factors.push_back(duration_from(word, 0)); };
  return input_options(request.command.job.files) + job_options(request.command) +
         Options{count("--rank", request.rank, 0, kMost, "In place of the busiest"),
                 count("--warm-searches", request.warm_searches, 0, kMost, "Intervals before the clock starts (2)"),
                 count("--searches", request.searches, 1, kMost, "Intervals that are timed (4)"),
                 {"--links", "FILE", "From tessera_links, in place of the assumed ones",
                  [&](const std::string& path) { request.links = read_links(path); }},
                 {"--latency-factor", "F", "Replay with F times the latencies (1); repeatable", add_factor,
                  Arity::kRepeatable}};
}

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) {
  using namespace tessera;
  ReplayRequest request;
  return run_tool("Predicts a step's time on several GPUs, in nodes of 8 by default, by replaying one rank.",
                  options_of(request), argc, argv, [&](const World& world) { record_and_replay(world, request); });
}
