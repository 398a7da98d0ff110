// Each command has a file, and a line in the list of command_line.cpp.
#pragma once

#include "cli/command_line.hpp"
#include "cli/option.hpp"

namespace tessera {

struct Subcommand {
  std::string name;
  std::string summary;
  Options options;
  // Sets the Command's action once the options are taken. It owns whatever else they refer to, and may throw
  // InputError.
  std::function<void()> finish;
  // The program whose options it takes, in that program's syntax. Empty for Tessera's own commands.
  std::string stands_in_for{};
};

Subcommand run_command(Command& command);
Subcommand energy_command(Command& command);
Subcommand mdrun_command(Command& command);
Subcommand pmemd_command(Command& command);
Subcommand doctor_command(Command& command);

}  // namespace tessera
