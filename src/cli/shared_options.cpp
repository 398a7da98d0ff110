#include "cli/shared_options.hpp"

#include <algorithm>
#include <regex>

namespace tessera {
namespace {

constexpr std::int64_t kMaxSteps = std::int64_t{1} << 60;

Vec3i parse_grid(const std::string& text) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex("([1-9][0-9]{0,5})x([1-9][0-9]{0,5})x([1-9][0-9]{0,5})"))) {
    throw InputError({"--grid " + text}, "write three positive numbers, such as 2x2x1");
  }
  return {std::stoi(parts[1]), std::stoi(parts[2]), std::stoi(parts[3])};
}

Option allow_option(std::set<Check>& allowed) {
  const auto allow = [&allowed](const std::string& name) {
    allowed.insert(static_cast<Check>(std::ranges::find(kCheckNames, name) - kCheckNames.begin()));
  };
  const std::vector<std::string> names(kCheckNames.begin(), kCheckNames.end());
  return {"--allow", "CHECK", "Run input that this check refuses; repeatable", allow, Arity::kRepeatable, names};
}

}  // namespace

Options input_options(InputFiles& files) {
  return {
      text("-p", "FILE", files.topology, "Topology (.top or prmtop)").with(Arity::kRequired),
      text("-c", "FILE", files.coordinates, "Coordinates, and velocities if any (.gro, .pdb, .g96 or AMBER restart)")
          .with(Arity::kRequired),
      text("-f", "FILE", files.parameters, "Run parameters (.mdp or mdin)").with(Arity::kRequired),
      text("-r", "FILE", files.restraint_coordinates, "Reference positions for restraints"),
      text("-n", "FILE", files.index, "Index groups (.ndx), in place of the default ones")};
}

Option watchdog_option(Command& command, const std::string& by_default) {
  return duration("--watchdog-seconds", "S", command.watchdog_seconds, 0.001,
                  "End the job after this long without progress (" + by_default + ")");
}

Option device_option(HardwareRequest& hardware) {
  return choice("--device", hardware.device,
                {{"auto", DeviceChoice::kAuto}, {"gpu", DeviceChoice::kGpu}, {"cpu", DeviceChoice::kCpu}},
                "auto takes a GPU if there is one");
}

Options job_options(Command& command) {
  JobRequest& job = command.job;
  return {repeatable("--set", "KEY=VALUE", job.files.overrides, "Override a key of the parameter file; repeatable"),
          device_option(job.hardware),
          choice("--pme-ranks", job.pme_rank, {{"auto", std::nullopt}, {"0", false}, {"1", true}},
                 "1: the last rank does only PME; auto goes by a model of the cost"),
          choice("--pme-exchange", job.pme_exchange,
                 {{"auto", std::nullopt},
                  {"whole", PmePlacement::kWholeOnEveryRank},
                  {"slabs", PmePlacement::kSlabOnEveryRank},
                  {"two-level", PmePlacement::kTwoLevels},
                  {"atoms", PmePlacement::kRankGetsAtoms},
                  {"patches", PmePlacement::kRankGetsPatches}},
                 "How the ranks share the mesh (whole, slabs, two-level), or what a PME rank is sent (atoms, patches)"),
          choice("--transport", job.hardware.transport,
                 {{"auto", TransportChoice::kAuto},
                  {"nccl", TransportChoice::kNccl},
                  {"mpi", TransportChoice::kMpi},
                  {"cuda-mpi", TransportChoice::kCudaMpi},
                  {"peer", TransportChoice::kPeer},
                  {"gin", TransportChoice::kGin}},
                 "auto is the first that works of gin (between nodes), peer, nccl and mpi"),
          count("--ranks-per-node", job.hardware.ranks_per_node, 1, 1 << 10,
                "Take each node for several of this size, as a test"),
          flag("--check-ranks", job.hardware.checks_ranks, ""),  // for the tests
          repeatable("--plugin", "LIBRARY[:ARGUMENTS]", job.plugins, "Add an external force; repeatable"),
          text("--plumed", "FILE", job.plumed, "A PLUMED input; PLUMED_KERNEL names the library"),
          allow_option(job.allowed),
          {"--grid", "AxBxC", "The domain grid; by default the one with the least halo",
           [&job](const std::string& word) { job.grid = parse_grid(word); }},
          watchdog_option(command, "600, and more for a large system")};
}

Options run_options(RunRequest& run) {
  const auto overwrite = [&run](const std::string& /*none*/) {
    run.outputs.resumes = false;
    run.outputs.existing = ExistingOutputs::kBackUpOthers;
  };
  return {
      count("--steps", run.steps, 0, kMaxSteps, "The total number of steps, in place of the parameter file's"),
      count("--seed", run.seed, 0, kMaxSteps, "Replaces every random seed"),
      choice("--minimizer", run.minimiser,
             {{"steep", MinimiserKind::kSteepestDescent},
              {"cg", MinimiserKind::kConjugateGradient},
              {"l-bfgs", MinimiserKind::kLBfgs},
              {"bfgs", MinimiserKind::kBfgs}},
             "In place of the minimiser that the parameter file names"),
      duration("--max-hours", "H", run.max_hours, 0, "Stop with a checkpoint before this time has passed"),
      duration("--checkpoint-minutes", "M", run.checkpoint_minutes, 0, "The time between checkpoints (15)"),
      {"--overwrite", "", "Start from the first step, and replace existing outputs", overwrite},
      flag("--h5md", run.h5md, "Write positions, velocities and forces in double precision, as PREFIX.h5md"),
      flag("--timing", run.timing, "Print the microseconds a step of each phase, on each rank"),
      text("--trace", "FILE", run.trace, "Write the first few hundred steps of all ranks and streams for Perfetto")};
}

}  // namespace tessera
