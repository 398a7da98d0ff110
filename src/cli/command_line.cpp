#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>
#include <regex>

#include "engine/version.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr const char* kExamples = R"(Examples:
  tessera run -p topol.top -c conf.gro -f md.mdp -o md
  mpirun -n 4 tessera run -p topol.top -c conf.gro -f md.mdp --pme-ranks 1 -o md
  tessera run -p system.prmtop -c system.rst7 -f md.mdin -o md
  tessera energy -p topol.top -c conf.gro -f md.mdp --json
  mpirun -n 4 tessera doctor

Start one rank for each GPU. Force-field folders are looked for beside the topology, in GMXLIB and in an installed
GROMACS. The same run command again goes on from the checkpoint.
Exit status: 0 finished or stopped cleanly, 2 bad input or usage, 1 any other failure.)";

constexpr std::int64_t kMaxSteps = std::int64_t{1} << 60;
constexpr double kLongestDuration = 1e9;
constexpr double kDoctorsSeconds = 120;

Vec3i parse_grid(const std::string& text) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex("([1-9][0-9]{0,5})x([1-9][0-9]{0,5})x([1-9][0-9]{0,5})"))) {
    throw InputError({"--grid " + text}, "write three positive numbers, such as 2x2x1");
  }
  return {std::stoi(parts[1]), std::stoi(parts[2]), std::stoi(parts[3])};
}

template <class T>
void add_choice(CLI::App& app, const std::string& name, T& target, const std::map<std::string, T>& values,
                const std::string& help) {
  app.add_option_function<std::string>(
         name, [&target, values](const std::string& word) { target = values.at(word); }, help)
      ->check(CLI::IsMember(values))
      ->type_name("");
}

// CLI11's own range lets a NaN pass.
CLI::Validator duration_from(double least) {
  const auto complaint = [least](const std::string& text) {
    const std::optional<double> value = parse_real(text);
    return value && *value >= least && *value <= kLongestDuration
               ? ""
               : fmt::format("give a number from {:g} to {:g}, not {}", least, kLongestDuration, text);
  };
  return {complaint, ""};
}

void add_watchdog_option(CLI::App& app, Command& command, const std::string& by_default) {
  app.add_option("--watchdog-seconds", command.watchdog_seconds,
                 "End the job after this long without progress (" + by_default + ")")
      ->check(duration_from(0.001))
      ->type_name("S");
}

void add_allow_option(CLI::App& app, std::set<Check>& allowed) {
  std::map<std::string, Check> checks;
  for (const std::string_view name : kCheckNames) checks.emplace(name, static_cast<Check>(checks.size()));
  const auto allow = [&allowed, checks](const std::vector<std::string>& names) {
    for (const std::string& name : names) allowed.insert(checks.at(name));
  };
  app.add_option_function<std::vector<std::string>>("--allow", allow, "Run input that this check refuses; repeatable")
      ->check(CLI::IsMember(checks))
      ->type_name("CHECK")
      ->allow_extra_args(false);
}

void add_job_options(CLI::App& app, Command& command) {
  JobRequest& job = command.job;
  app.add_option("-p", job.files.topology, "Topology (.top or prmtop)")->required()->type_name("FILE");
  app.add_option("-c", job.files.coordinates, "Coordinates, and velocities if any (.gro or AMBER restart)")
      ->required()
      ->type_name("FILE");
  app.add_option("-f", job.files.parameters, "Run parameters (.mdp or mdin)")->required()->type_name("FILE");
  app.add_option("-r", job.files.restraint_coordinates, "Reference positions for restraints")->type_name("FILE");
  app.add_option("-n", job.files.index, "Index groups (.ndx), in place of the default ones")->type_name("FILE");
  app.add_option("--set", job.files.overrides, "Override a key of the parameter file; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_choice(app, "--device", job.hardware.device,
             {{"auto", DeviceChoice::kAuto}, {"gpu", DeviceChoice::kGpu}, {"cpu", DeviceChoice::kCpu}},
             "auto takes a GPU if there is one");
  add_choice(app, "--pme-ranks", job.pme_rank, {{"auto", std::nullopt}, {"0", false}, {"1", true}},
             "1: the last rank does only PME; auto goes by a model of the cost");
  add_choice(app, "--pme-exchange", job.pme_exchange,
             {{"auto", std::nullopt},
              {"whole", PmePlacement::kWholeOnEveryRank},
              {"slabs", PmePlacement::kSlabOnEveryRank},
              {"two-level", PmePlacement::kTwoLevels},
              {"atoms", PmePlacement::kRankGetsAtoms},
              {"patches", PmePlacement::kRankGetsPatches}},
             "How the ranks share the mesh (whole, slabs, two-level), or what a PME rank is sent (atoms, patches)");
  add_choice(app, "--transport", job.hardware.transport,
             {{"auto", TransportChoice::kAuto},
              {"nccl", TransportChoice::kNccl},
              {"mpi", TransportChoice::kMpi},
              {"cuda-mpi", TransportChoice::kCudaMpi},
              {"peer", TransportChoice::kPeer}},
             "auto is peer, which uses NCCL between nodes; failing that NCCL, or else MPI");
  app.add_option("--ranks-per-node", job.hardware.ranks_per_node, "Take each node for several of this size, as a test")
      ->check(CLI::Range(1, 1 << 10).description(""))
      ->type_name("N");
  app.add_flag("--check-ranks", job.hardware.checks_ranks)->group("");  // for the tests
  app.add_option("--plugin", job.plugins, "Add an external force; repeatable")
      ->type_name("LIBRARY[:ARGUMENTS]")
      ->allow_extra_args(false);
  add_allow_option(app, job.allowed);
  app.add_option_function<std::string>(
         "--grid", [&job](const std::string& text) { job.grid = parse_grid(text); },
         "The domain grid; by default the one with the least halo")
      ->type_name("AxBxC");
  add_watchdog_option(app, command, "600, and more for a large system");
  app.footer(kExamples);
}

void add_run_options(CLI::App& app, RunRequest& run) {
  const auto count = CLI::Range(std::int64_t{0}, kMaxSteps).description("");
  app.add_option("-o", run.prefix,
                 "Writes PREFIX.log, .energy.csv, .summary.json, .gro or .rst7, .checkpoint.h5, and trajectories")
      ->required()
      ->type_name("PREFIX");
  app.add_option("--steps", run.steps, "The total number of steps, in place of the parameter file's")
      ->check(count)
      ->type_name("N");
  app.add_option("--seed", run.seed, "Replaces every random seed")->check(count)->type_name("N");
  add_choice(app, "--minimizer", run.minimiser,
             {{"steep", MinimiserKind::kSteepestDescent},
              {"cg", MinimiserKind::kConjugateGradient},
              {"l-bfgs", MinimiserKind::kLBfgs},
              {"bfgs", MinimiserKind::kBfgs}},
             "In place of the minimiser that the parameter file names");
  app.add_option("--max-hours", run.max_hours, "Stop with a checkpoint before this time has passed")
      ->check(duration_from(0))
      ->type_name("H");
  app.add_option("--checkpoint-minutes", run.checkpoint_minutes, "The time between checkpoints (15)")
      ->check(duration_from(0))
      ->type_name("M");
  app.add_flag("--overwrite", run.overwrite, "Start from the first step, and replace existing outputs");
  app.add_flag("--timing", run.timing, "Print the microseconds a step of each phase, on each rank");
  app.add_option("--trace", run.trace, "Write the first few hundred steps of all ranks and streams for Perfetto")
      ->type_name("FILE");
}

void add_energy_options(CLI::App& app, EnergyRequest& energy) {
  app.add_flag("--json", energy.json, "Print one JSON object");
  app.add_option("--forces", energy.forces, "Write the force on each atom, in kJ/mol/nm")->type_name("FILE");
  app.add_flag("--check-gradient", energy.check_gradient,
               "Compare the plugins' forces with differences of their energy")
      ->needs("--plugin");
}

void add_frames_options(CLI::App& app, FramesRequest& frames) {
  CLI::Option* trajectory =
      app.add_option("--trajectory", frames.trajectory, "Compute each frame of an XTC, TRR, NetCDF, H5MD or .gro file")
          ->type_name("FILE");
  trajectory->excludes("--json")->excludes("--forces")->excludes("--check-gradient");
  trajectory->needs(app.add_option("-o", frames.prefix, "Writes their rows to PREFIX.energy.csv and .edr")
                        ->type_name("PREFIX")
                        ->needs(trajectory));
  app.add_flag("--overwrite", frames.overwrite, "Move existing outputs aside")->needs(trajectory);
}

}  // namespace

Command parse_command_line(int argc, const char* const* argv) {
  Command command;
  RunRequest run;
  EnergyRequest energy;
  FramesRequest frames;
  CLI::App app("Tessera: molecular dynamics on GPUs, from GROMACS or AMBER input files.", "tessera");
  app.set_version_flag("--version", version_report);
  app.require_subcommand(1);
  app.footer(kExamples);

  CLI::App& run_app = *app.add_subcommand("run", "Run dynamics or a minimisation, as the parameter file says");
  add_job_options(run_app, command);
  add_run_options(run_app, run);
  CLI::App& energy_app = *app.add_subcommand("energy", "Compute the energies of a configuration or a trajectory");
  add_job_options(energy_app, command);
  add_energy_options(energy_app, energy);
  add_frames_options(energy_app, frames);
  CLI::App& doctor_app = *app.add_subcommand("doctor", "Report on the GPUs, drivers and libraries, and test them");
  add_watchdog_option(doctor_app, command, fmt::format("{}", kDoctorsSeconds));

  try {
    app.parse(argc, argv);
    if (run_app.parsed()) command.action = run;
    if (energy_app.parsed()) command.action = energy;
    if (energy_app.count("--trajectory") > 0) command.action = frames;
    if (doctor_app.parsed()) {
      command.action = DoctorRequest{};
      command.watchdog_seconds = command.watchdog_seconds.value_or(kDoctorsSeconds);
    }
  } catch (const CLI::CallForHelp&) {
    command.action = Text{app.help()};
  } catch (const CLI::CallForVersion& version) {
    command.action = Text{std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    throw InputError({"tessera"}, std::string(error.what()) + "; see tessera --help");
  }
  return command;
}

}  // namespace tessera
