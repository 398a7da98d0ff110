#include <memory>

#include "cli/commands.hpp"
#include "cli/set_options.hpp"
#include "cli/shared_options.hpp"

namespace tessera {

Subcommand run_command(Command& command) {
  const auto run = std::make_shared<RunRequest>();
  const Options own{
      text("-o", "PREFIX", run->outputs.prefix,
           "Writes PREFIX.log, .energy.csv, .summary.json, .gro or .rst7, .checkpoint.h5, and trajectories")
          .with(Arity::kRequired),
      text("-t", "FILE", command.job.files.start,
           "Start from the end of an earlier run: its checkpoint, a .cpt or a .trr")};
  return {"run", "Run dynamics or a minimisation, as the parameter file says",
          input_options(command.job.files) + own + job_options(command) + run_options(*run) +
              set_options("--", command.set),
          [&command, run] {
            check_set_options("--", command.set);
            command.action = *run;
          }};
}

}  // namespace tessera
