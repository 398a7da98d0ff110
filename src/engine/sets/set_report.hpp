#pragma once

#include "engine/sets/members.hpp"

namespace tessera {

// Prints the closing table, and then throws a SharedError if a simulation has failed. All ranks call it.
void report_set(Members& members, const std::vector<std::string>& further_lines);

}  // namespace tessera
