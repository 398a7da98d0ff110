#include <memory>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"

namespace tessera {

Subcommand energy_command(Command& command) {
  const auto energy = std::make_shared<EnergyRequest>();
  const auto frames = std::make_shared<FramesRequest>();
  const Options own{
      flag("--json", energy->json, "Print one JSON object"),
      text("-t", "FILE", command.job.files.start, "Take the configuration and the plugins' states from an earlier run"),
      text("--forces", "FILE", energy->forces, "Write the force on each atom, in kJ/mol/nm"),
      flag("--check-gradient", energy->check_gradient,
           "Compare the plugins' forces and virials with their energy's slopes")
          .needing("--plugin"),
      text("--trajectory", "FILE", frames->trajectory, "Compute each frame of an XTC, TRR, NetCDF, H5MD or .gro file")
          .needing("-o")
          .excluding({"--json", "--forces", "--check-gradient"}),
      text("-o", "PREFIX", frames->prefix, "Writes their rows to PREFIX.energy.csv and .edr").needing("--trajectory"),
      flag("--overwrite", frames->overwrite, "Move existing outputs aside").needing("--trajectory")};
  const auto finish = [&command, energy, frames] {
    command.action = *energy;
    if (!frames->trajectory.empty() || !frames->prefix.empty()) command.action = *frames;
  };
  return {"energy", "Compute the energies of a configuration or a trajectory",
          input_options(command.job.files) + job_options(command) + own, finish};
}

}  // namespace tessera
