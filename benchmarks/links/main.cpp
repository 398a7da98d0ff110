// Measures the links between a job's GPUs, as a step uses them. tessera_replay --links takes what it prints.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "benchmarks/links/exchange_timer.hpp"
#include "benchmarks/links/links_file.hpp"
#include "cli/exit_status.hpp"
#include "cli/shared_options.hpp"
#include "core/host_backend.hpp"
#include "engine/hardware.hpp"

namespace tessera {
namespace {

constexpr int kFewWords = 256;
constexpr int kManyWords = 1 << 20;

Partners around(const std::vector<int>& ring, int rank) {
  if (ring.size() < 2) return {};
  const std::size_t place = std::ranges::find(ring, rank) - ring.begin();
  return {{ring[(place + 1) % ring.size()]}, {ring[(place + ring.size() - 1) % ring.size()]}};
}

class Survey {
 public:
  Survey(const World& world, const HardwareRequest& request) : world_(world), hardware_(world, request) {
    const int rank = world.rank();
    const std::vector<std::vector<int>> nodes = hardware_.nodes().members();
    const auto& mates = *std::ranges::find_if(nodes, [&](const auto& node) { return std::ranges::count(node, rank); });
    const auto place = std::ranges::find(mates, rank) - mates.begin();
    std::vector<int> counterparts;
    for (const std::vector<int>& node : nodes) {
      if (place < std::ssize(node)) counterparts.push_back(node[place]);
    }
    near_ = around(mates, rank);
    far_ = around(counterparts, rank);
    for (int other = 0; other < world.size(); ++other) {
      if (other != rank) all_.receivers.push_back(other);
    }
    all_.senders = all_.receivers;
  }

  // Only the figures that this job has a link for.
  nlohmann::ordered_json measure() {
    report_ = {{"device", hardware_.description()}, {"transport", hardware_.transport_name()}};
    const int nodes = hardware_.nodes().count();
    Transport& chosen = hardware_.transport();
    if (nodes < world_.size()) {
      const bool is_direct = has_mailboxes(hardware_.transport_choice());
      note_link(chosen, near_, is_direct ? &Links::direct_latency : &Links::near_latency, &Links::near_gigabytes);
    }
    if (nodes == 1) return report_;

    // A search uses NCCL's host calls in any case.
    const bool has_gin = hardware_.transport_choice() == TransportChoice::kGin;
    const std::unique_ptr<Transport> peer = has_gin ? hardware_.start_transport(TransportChoice::kPeer) : nullptr;
    Transport& by_host = has_gin ? *peer : chosen;
    note_link(by_host, far_, &Links::far_latency, &Links::far_gigabytes);
    note(&Links::all_to_all_latency, time(by_host, all_, kFewWords));
    if (has_gin) note_link(chosen, far_, &Links::far_direct_latency, &Links::far_gigabytes);
    return report_;
  }

 private:
  [[nodiscard]] double time(Transport& transport, const Partners& partners, int words) const {
    if constexpr (TESSERA_HAS_CUDA) {
      if (hardware_.on_gpu()) return gpu_time_in_transit(world_, transport, partners, words);
    }
    return time_in_transit<HostBackend, CpuGraph>(world_, transport, partners, words);
  }

  void note_link(Transport& transport, const Partners& partners, double Links::*latency, double Links::*gigabytes) {
    constexpr double kResolution = 0.5;
    const double short_time = time(transport, partners, kFewWords);
    const double long_time = time(transport, partners, kManyWords);
    note(latency, short_time);
    note(gigabytes, sizeof(int) * kManyWords / (1e3 * std::max(long_time - short_time, kResolution)));
  }

  void note(double Links::*figure, double value) {
    report_[std::ranges::find(kLinkKeys, figure, &decltype(kLinkKeys)::value_type::second)->first] = value;
  }

  const World& world_;
  Hardware hardware_;
  Partners near_, far_, all_;
  nlohmann::ordered_json report_;
};

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) {
  using namespace tessera;
  HardwareRequest request;
  const Options options{device_option(request),
                        count("--ranks-per-node", request.ranks_per_node, 1, 1 << 10, "As for tessera run")};
  return run_tool("Prints the latencies, in microseconds, and the GB/s between the ranks that it is started on.",
                  options, argc, argv, [&](const World& world) {
                    const nlohmann::ordered_json report = Survey(world, request).measure();
                    if (world.is_root()) fmt::print("{}\n", report.dump(2));
                  });
}
