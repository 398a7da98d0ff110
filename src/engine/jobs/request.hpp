// What the user asked for on the command line.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "engine/hardware.hpp"
#include "engine/output/output_request.hpp"

namespace tessera {

struct JobRequest {
  InputFiles files;
  HardwareRequest hardware;
  std::optional<bool> pme_rank;
  std::optional<Vec3i> grid;
  std::optional<PmePlacement> pme_exchange;
  std::vector<std::string> plugins;
  std::string plumed;  // its input file, if any
  std::set<Check> allowed;
  std::vector<std::string> notes;  // for the log

  // All ranks call this.
  [[nodiscard]] RankLayout layout(const World& world) const {
    return {world.size(), pme_rank, grid, pme_exchange, Nodes::of(world, hardware.ranks_per_node).count()};
  }
};

struct RunRequest {
  OutputRequest outputs;
  std::optional<std::int64_t> steps;
  bool steps_are_further = false;  // they count from the checkpoint, not from the first step
  std::optional<std::uint64_t> seed;
  std::optional<MinimiserKind> minimiser;
  std::optional<double> max_hours;
  // For scripts that take the next stage after status 0: a stop is a failure, and Slurm's limit is left to its signal.
  bool must_finish = false;
  double checkpoint_minutes = 15;
  bool h5md = false;
  bool timing = false;
  std::optional<std::filesystem::path> trace;

  // For one simulation of a set.
  std::uint64_t random_stream = 0;            // sets its random numbers apart
  std::optional<ReplicaExchange> exchange{};  // an interval of 0 leaves it to the parameter file
};

struct EnergyRequest {
  bool json = false;
  bool check_gradient = false;
  std::optional<std::filesystem::path> forces;
};

// The energies of a trajectory's frames.
struct FramesRequest {
  std::filesystem::path trajectory;
  std::string prefix;
  bool overwrite = false;
  std::map<std::string, std::filesystem::path> named{};  // as for a run. With these, a run's outputs are not spared
};

}  // namespace tessera
