// Times each hot kernel alone, on a real system that is cut into any number of domains.
#include <benchmark/benchmark.h>

#include <iostream>

#include "benchmarks/kernels/lone_rank.cuh"

namespace tessera {
namespace {

constexpr const char* kUsage =
    "Usage: tessera_kernel_benchmarks TOPOLOGY COORDINATES PARAMETERS [DOMAINS...] [--benchmark_OPTION...]\n"
    "The system must have PME, and no CMAP.\n";

using Kernel = void (LoneRank::*)();
constexpr auto kKernels = std::to_array<std::pair<const char*, Kernel>>({{"search", &LoneRank::search},
                                                                         {"prune", &LoneRank::prune},
                                                                         {"pairs_local", &LoneRank::pairs_local},
                                                                         {"pairs_nonlocal", &LoneRank::pairs_nonlocal},
                                                                         {"bonded", &LoneRank::bonded},
                                                                         {"pme_spread", &LoneRank::pme_spread},
                                                                         {"pme_fft", &LoneRank::pme_fft},
                                                                         {"pme_gather", &LoneRank::pme_gather},
                                                                         {"update", &LoneRank::update}});

// Keeps one layout on the GPU at a time.
class Layouts {
 public:
  explicit Layouts(const InputFiles& files)
      : inputs_(read_inputs(files, Purpose::kRun)), plan_(make_plan(inputs_, {}, Purpose::kRun)) {
    if (!plan_.mesh || !inputs_.system.cmap_grids.empty()) throw std::invalid_argument(kUsage);
  }

  LoneRank& with(int domains) {
    if (rank_ && rank_->plan().domains.grid.size() == domains) return *rank_;
    Plan plan = plan_;
    plan.domains.grid = choose_layout(workload_of(plan, inputs_.state), {domains, false, {}}).grid;
    plan.domains.slices = Slices(plan.domains.grid);
    plan.mesh->on_own_rank = domains > 1;
    return rank_.emplace(inputs_, plan);
  }

 private:
  Inputs inputs_;
  Plan plan_;
  std::optional<LoneRank> rank_;
};

void time_kernel(benchmark::State& state, LoneRank& rank, Kernel kernel) {
  constexpr int kLaunches = 10;
  const auto launch = [&] {
    for (int i = 0; i < kLaunches; ++i) (rank.*kernel)();
  };
  // As in a run, all but the search is launched as a graph.
  GpuGraph graph;
  if (kernel != &LoneRank::search) graph.capture(rank.stream(), launch);
  const auto repeat = [&] { kernel == &LoneRank::search ? launch() : graph.launch(rank.stream()); };
  DeviceStopwatch stopwatch;
  for ([[maybe_unused]] const auto iteration : state) {
    repeat();
    stopwatch.stamp(rank.stream().handle());
    repeat();
    stopwatch.stamp(rank.stream().handle());
    const std::vector<double> times = stopwatch.read();
    state.SetIterationTime(1e-6 * (times[1] - times[0]) / kLaunches);
  }
  if (kernel != &LoneRank::pairs_local) return;
  const Plan& plan = rank.plan();
  state.counters = {{"home_atoms", rank.home_atoms()},
                    {"halo_atoms", rank.halo_atoms()},
                    {"listed_pairs", static_cast<double>(rank.listed_pairs())},
                    {"mesh_points", plan.mesh->size()},
                    {"patch_points", rank.patch_points()},
                    {"prune_interval", plan.calendar.prune_interval},
                    {"search_interval", plan.calendar.search_interval}};
}

void run(const std::vector<std::string>& words) {
  if (words.size() < 3) throw std::invalid_argument(kUsage);
  Layouts layouts({words[0], words[1], words[2], {}, {}, {}});
  std::vector<std::string> counts(words.begin() + 3, words.end());
  if (counts.empty()) counts = {"1"};
  for (const std::string& count : counts) {
    const int domains = std::max(std::stoi(count), 1);
    for (const auto& [name, kernel] : kKernels) {
      const auto body = [&layouts, domains, kernel = kernel](benchmark::State& state) {
        time_kernel(state, layouts.with(domains), kernel);
      };
      benchmark::RegisterBenchmark((std::string(name) + "/" + count).c_str(), body)
          ->UseManualTime()
          ->Iterations(5)
          ->Unit(benchmark::kMicrosecond);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    tessera::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
