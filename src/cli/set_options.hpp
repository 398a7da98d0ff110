#pragma once

#include <string>

#include "cli/command_line.hpp"

namespace tessera {

// multidir and replex, after one dash for mdrun or two for run, and --lambda-states.
Options set_options(const std::string& dashes, SetRequest& set);

// Once the options are taken. Throws InputError.
void check_set_options(const std::string& dashes, const SetRequest& set);

}  // namespace tessera
