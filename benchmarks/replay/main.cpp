// Predicts a step's time on several GPUs with one. All ranks run on the GPU that they share, and the busiest records
// what it receives. It then takes the same steps alone, with the links' delays, and must end with the same bits.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <nlohmann/json.hpp>
#include <numeric>

#include "benchmarks/replay/recorded_transport.hpp"
#include "benchmarks/replay/recorded_world.hpp"
#include "comm/mpi_session.hpp"
#include "engine/integration/initial_velocities.hpp"
#include "engine/jobs/job_inputs.hpp"
#include "engine/sharing.hpp"

namespace tessera {
namespace {

struct Options {
  JobRequest job;
  bool only_nccl = false;
  std::optional<int> rank;
  int warm_searches = 2;
  int searches = 2;
  Links links;
  std::vector<double> latency_factors{1, 0.5, 2};
};

void add_options(CLI::App& app, Options& options) {
  JobRequest& job = options.job;
  app.add_option("-p", job.files.topology)->required();
  app.add_option("-c", job.files.coordinates)->required();
  app.add_option("-f", job.files.parameters)->required();
  app.add_option("--set", job.files.overrides);
  app.add_flag_callback(
      "--cpu", [&] { job.hardware.device = DeviceChoice::kCpu; }, "Checks the bits; the times mean nothing");
  const std::map<std::string, PmePlacement> meshes{{"whole", PmePlacement::kWholeOnEveryRank},
                                                   {"slabs", PmePlacement::kSlabOnEveryRank},
                                                   {"two-level", PmePlacement::kTwoLevels}};
  app.add_option_function<std::string>("--pme-exchange",
                                       [&job, meshes](const std::string& name) { job.pme_exchange = meshes.at(name); })
      ->check(CLI::IsMember(meshes));
  app.add_option_function<std::array<int, 3>>("--grid", [&](const std::array<int, 3>& n) {
    job.grid = {n[0], n[1], n[2]};
  });
  app.add_flag("--only-nccl", options.only_nccl, "As with --transport nccl");
  app.add_option("--ranks-per-node", job.hardware.ranks_per_node = 8)
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--rank", options.rank, "In place of the busiest");
  app.add_option("--warm-searches", options.warm_searches, "Intervals before the clock starts")->capture_default_str();
  app.add_option("--searches", options.searches, "Intervals that are timed")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--latency-factors", options.latency_factors)->capture_default_str();
  app.add_option_function<std::array<double, 6>>(
      "--links", [&](const std::array<double, 6>& v) { options.links = {v[0], v[1], v[2], v[3], v[4], v[5]}; },
      "The latencies direct, near, far and all-to-all in microseconds, then GB/s near and far");
}

class Experiment {
 public:
  Experiment(const World& world, const Options& options)
      : world_(world),
        options_(options),
        hardware_(world, {options.job.hardware.device, TransportChoice::kMpi, options.job.hardware.ranks_per_node}),
        inputs_(read_job_inputs(world, options.job, Purpose::kRun)),
        recording_{world.rank(), hardware_.nodes(), hardware_.on_gpu()} {
    if (const auto& generation = inputs_.parameters.velocity_generation; generation && world.is_root())
      inputs_.state.velocities = generate_velocities(inputs_.system, generation->temperature, 1);
    // A PME rank's answers cannot be timed from this rank's sends.
    RankLayout layout = options.job.layout(world);
    layout.pme_rank = false;
    plan_ = make_shared_plan(world, inputs_, layout, Purpose::kRun);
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
    return {{"latency_factor", latency_factor}, {"microseconds", time}, {"by_interval", intervals}};
  }

  [[nodiscard]] nlohmann::ordered_json description() const {
    const Vec3i grid = plan_.domains.grid.shape;
    return {{"atoms", plan_.domains.atom_count},
            {"ranks", world_.size()},
            {"nodes", recording_.nodes.count()},
            {"grid", {grid.x, grid.y, grid.z}},
            {"mesh", kPmePlacementNames.at(static_cast<int>(plan_.pme))},
            {"modelled_microseconds", plan_.forecast.microseconds},
            {"rank", world_.rank()},
            {"device", hardware_.description()}};
  }

 private:
  [[nodiscard]] bool has_mailboxes() const { return hardware_.on_gpu() && !options_.only_nccl; }

  // MPI stands in for NCCL, with the same bits.
  std::unique_ptr<Transport> recording_transport(const World& world) {
    if constexpr (TESSERA_HAS_CUDA) {
      const auto network = [&] { return recording_network(make_gpu_mpi_network(world_, false), recording_); };
      if (has_mailboxes()) {
        auto mailboxes = recording_mailboxes(make_peer_mailboxes(world_, recording_.nodes, true), recording_);
        return make_peer_transport(world, recording_.nodes, std::move(mailboxes), network());
      }
      if (hardware_.on_gpu()) return make_transport(world, network(), true);
    }
    return make_transport(world, recording_network(make_mpi_network(world_), recording_), false);
  }

  std::unique_ptr<Transport> replayed_transport(const World& world, Playing& playing) const {
    if constexpr (TESSERA_HAS_CUDA) {
      if (has_mailboxes())
        return make_peer_transport(world, recording_.nodes, replayed_mailboxes(playing), replayed_network(playing));
    }
    return make_transport(world, replayed_network(playing), hardware_.on_gpu());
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

  void advance(Simulation& simulation, int searches) const {
    for (int i = 0; i < searches; ++i)
      simulation.advance_to(next_multiple(simulation.step(), plan_.calendar.search_interval));
  }

  [[nodiscard]] double microseconds() const {
    if constexpr (TESSERA_HAS_CUDA) {
      if (hardware_.on_gpu()) finish_gpu_work();
    }
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  const World& world_;
  const Options& options_;
  Hardware hardware_;
  Inputs inputs_;
  Plan plan_;
  Recording recording_;
};

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) {
  using namespace tessera;
  const MpiSession mpi;
  try {
    Options options;
    CLI::App app("Replays one rank of a run on several GPUs. docs/performance.md has the method.");
    add_options(app, options);
    CLI11_PARSE(app, argc, argv);
    Experiment experiment(mpi.world(), options);
    if (!experiment.record()) return 0;
    nlohmann::ordered_json report = experiment.description();
    for (const double factor : options.latency_factors) report["replays"].push_back(experiment.replay(factor));
    fmt::print("{}\n", report.dump());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    MpiSession::abort(1);
  }
}
