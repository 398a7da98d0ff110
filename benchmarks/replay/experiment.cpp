#include "benchmarks/replay/experiment.hpp"

#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <numeric>
#include <thread>

#include "benchmarks/replay/recorded_transport.hpp"
#include "benchmarks/replay/recorded_world.hpp"
#include "comm/postbox.hpp"
#include "engine/integration/initial_velocities.hpp"
#include "engine/jobs/job_inputs.hpp"
#include "engine/sharing.hpp"

namespace tessera {
namespace {

constexpr double kNsPerDay = 8.64e7;  // at a picosecond in a microsecond

class Experiment {
 public:
  Experiment(const World& world, const ReplayRequest& options)
      : world_(world),
        options_(options),
        job_(options.command.job),
        hardware_(world, {job_.hardware.device, TransportChoice::kMpi, job_.hardware.ranks_per_node}),
        inputs_(read_job_inputs(world, job_, Purpose::kRun)),
        recording_{world.rank(), hardware_.nodes(), hardware_.on_gpu()} {
    if (job_.pme_rank == true)
      throw SharedError("a PME rank's answers cannot be timed from another rank's sends", SharedError::kBadInput);
    if (options.rank >= world.size()) throw SharedError("--rank: there is no such rank", SharedError::kBadInput);
    if (const auto& generation = inputs_.parameters.velocity_generation; generation && world.is_root())
      inputs_.state.velocities = generate_velocities(inputs_.system, generation->temperature, 1);
    RankLayout layout = job_.layout(world);
    layout.pme_rank = false;
    plan_ = make_shared_plan(world, inputs_, layout, Purpose::kRun);
    if (world.is_root())
      modelled_ = step_time(workload_of(plan_, inputs_.state), plan_.domains.grid, plan_.pme, layout.nodes,
                            has_lanes() ? options.links : options.links.without_gin());
    modelled_ = world.from_root(modelled_);
  }

  // Returns whether this is the rank to replay.
  bool record() {
    const World world = recording_world(world_, recording_);
    const std::unique_ptr<Transport> transport = recording_transport(world);
    const std::unique_ptr<Simulation> simulation = start(world, *transport);
    recording_.is_on = false;
    const std::vector<RankProfile> ranks = simulation->profile().ranks;
    const auto busiest = std::ranges::max_element(ranks, {}, &RankProfile::pairs) - ranks.begin();
    recording_.is_on = world.rank() == options_.rank.value_or(busiest);
    advance(*simulation, options_.warm_searches + options_.searches);
    static_cast<void>(simulation->state(true));
    return recording_.is_on;
  }

  nlohmann::ordered_json replay(double latency_factor) {
    Playing playing{recording_, options_.links.with_latencies_times(latency_factor)};
    const World world = replayed_world(world_, playing);
    const std::unique_ptr<Transport> transport = replayed_transport(world, playing);
    const std::unique_ptr<Simulation> simulation = start(world, *transport);
    advance(*simulation, options_.warm_searches);
    std::vector<double> intervals;
    double before = microseconds();
    for (int i = 0; i < options_.searches; ++i) {
      advance(*simulation, 1);
      const double now = microseconds();
      intervals.push_back((now - std::exchange(before, now)) / plan_.calendar.search_interval);
    }
    const double time = std::reduce(intervals.begin(), intervals.end()) / options_.searches;
    static_cast<void>(simulation->state(true));
    return {{"latency_factor", latency_factor},
            {"microseconds", time},
            {"ns_per_day", kNsPerDay * inputs_.parameters.time_step / time},
            {"by_interval", intervals}};
  }

  [[nodiscard]] nlohmann::ordered_json description() const {
    const Vec3i grid = plan_.domains.grid.shape;
    return {{"atoms", plan_.domains.atom_count},
            {"ranks", world_.size()},
            {"nodes", recording_.nodes.count()},
            {"grid", fmt::format("{}x{}x{}", grid.x, grid.y, grid.z)},
            {"mesh", kPmePlacementNames.at(static_cast<int>(plan_.pme))},
            {"search_interval", plan_.calendar.search_interval},
            {"modelled_microseconds", modelled_},
            {"rank", world_.rank()},
            {"device", hardware_.description()}};
  }

 private:
  [[nodiscard]] bool has_mailboxes() const {
    const TransportChoice choice = job_.hardware.transport;
    return hardware_.on_gpu() && (choice == TransportChoice::kAuto || tessera::has_mailboxes(choice));
  }

  [[nodiscard]] bool has_lanes() const {
    return has_mailboxes() && recording_.nodes.count() > 1 && job_.hardware.transport != TransportChoice::kPeer;
  }

  // MPI stands in for NCCL, with the same bits.
  std::unique_ptr<Transport> recording_transport(const World& world) {
    if constexpr (TESSERA_HAS_CUDA) {
      const auto network = [&] { return recording_network(make_gpu_mpi_network(world_, false), recording_); };
      if (has_mailboxes()) {
        auto mailboxes = recording_mailboxes(make_peer_mailboxes(world_, recording_.nodes, true), recording_);
        auto lanes = has_lanes() ? recording_lanes(world_, recording_) : nullptr;
        return make_peer_transport(world, recording_.nodes, std::move(mailboxes), network(), std::move(lanes));
      }
      if (hardware_.on_gpu()) return make_transport(world, recording_.nodes, network(), true);
    }
    return make_transport(world, recording_.nodes, recording_network(make_mpi_network(world_), recording_), false);
  }

  std::unique_ptr<Transport> replayed_transport(const World& world, Playing& playing) const {
    if constexpr (TESSERA_HAS_CUDA) {
      if (has_mailboxes()) {
        return make_peer_transport(world, recording_.nodes, replayed_mailboxes(playing), replayed_network(playing),
                                   has_lanes() ? replayed_lanes(playing) : nullptr);
      }
    }
    return make_transport(world, recording_.nodes, replayed_network(playing), hardware_.on_gpu());
  }

  std::unique_ptr<Simulation> start(const World& world, Transport& transport) {
    const Job job{inputs_, plan_, world, transport};
    std::unique_ptr<Simulation> simulation;
    if constexpr (TESSERA_HAS_CUDA) {
      if (hardware_.on_gpu()) simulation = make_gpu_simulation(job);
    }
    if (!simulation) simulation = make_cpu_simulation(job);
    simulation->start_dynamics();
    return simulation;
  }

  // It stops between two searches, so that the host can run ahead into each, as it does in a real run.
  void advance(Simulation& simulation, int searches) const {
    const Calendar& calendar = plan_.calendar;
    for (int i = 0; i < searches; ++i)
      simulation.advance_to(next_multiple(simulation.step(), calendar.search_interval) +
                            calendar.prune_interval % calendar.search_interval);
  }

  [[nodiscard]] double microseconds() const {
    if constexpr (TESSERA_HAS_CUDA) {
      if (hardware_.on_gpu()) finish_gpu_work();
    }
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  const World& world_;
  const ReplayRequest& options_;
  const JobRequest& job_;
  Hardware hardware_;
  Inputs inputs_;
  Plan plan_;
  Recording recording_;
  double modelled_ = 0;
};

// MPI's own waits would take the cores from the rank that is being timed.
void sleep_until_all_are_here(const World& world, const Postbox& postbox) {
  const std::byte own{};
  std::vector<std::byte> all(world.size());
  for (Delivery meeting = postbox.from_each({&own, 1}, all); !meeting.has_arrived();)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

}  // namespace

void record_and_replay(const World& world, const ReplayRequest& request) {
  const Postbox postbox(world);
  Experiment experiment(world, request);
  if (experiment.record()) {
    nlohmann::ordered_json report = experiment.description();
    for (const double factor : request.latency_factors.empty() ? std::vector{1.0} : request.latency_factors)
      report["replays"].push_back(experiment.replay(factor));
    fmt::print("{}\n", report.dump());
  }
  sleep_until_all_are_here(world, postbox);
}

}  // namespace tessera
