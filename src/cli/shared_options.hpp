#pragma once

#include "cli/command_line.hpp"
#include "cli/option.hpp"

namespace tessera {

// -p, -c, -f, -r and -n.
Options input_options(InputFiles& files);

// All others begin with two dashes, so a command that stands in for another program can have them too.
Option watchdog_option(Command& command, const std::string& by_default);
Option device_option(HardwareRequest& hardware);
// What to compute besides the inputs, and on which hardware.
Options job_options(Command& command);
// How far to run, and what to record of the run itself.
Options run_options(RunRequest& run);

}  // namespace tessera
