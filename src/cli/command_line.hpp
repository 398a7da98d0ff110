#pragma once

#include <string>
#include <variant>

#include "engine/jobs/request.hpp"

namespace tessera {

struct DoctorRequest {};

// The answer to --help or --version.
struct Text {
  std::string text;
};

struct Command {
  JobRequest job;
  std::optional<double> watchdog_seconds;
  std::variant<Text, RunRequest, EnergyRequest, FramesRequest, DoctorRequest> action;
};

// Throws InputError.
Command parse_command_line(int argc, const char* const* argv);

}  // namespace tessera
