#pragma once

#include <functional>
#include <string>
#include <variant>

#include "cli/option.hpp"
#include "engine/jobs/request.hpp"
#include "engine/sets/set_request.hpp"

namespace tessera {

struct DoctorRequest {};

// The answer to --help or --version.
struct Text {
  std::string text;
};

struct Command {
  JobRequest job;
  SetRequest set;  // if it is wanted, the job and the run are what its simulations have in common
  std::optional<double> watchdog_seconds;
  // For options whose meaning depends on the number of ranks, which is not known while they are parsed.
  std::function<void(int ranks, JobRequest&)> fit_to_ranks;
  std::variant<Text, RunRequest, EnergyRequest, FramesRequest, DoctorRequest> action;
};

// Both throw InputError.
Command parse_command_line(int argc, const char* const* argv);
// For a program without commands. Returns the help, if that is asked for.
std::optional<Text> parse_options(const std::string& summary, const Options& options, int argc,
                                  const char* const* argv);

}  // namespace tessera
