// The commands that take another program's options: words after one dash, which CLI11 would read as letters.
#pragma once

#include <span>

#include "cli/commands.hpp"

namespace tessera {

// The words follow the command's name. Options are taken from left to right, so the last of two wins. Returns the help
// if that is asked for, and otherwise finishes the command. Throws InputError.
std::optional<Text> parse_stand_in(const Subcommand& stand_in, std::span<const std::string> words);

// Only takes the options. Throws InputError.
void take_options(const Subcommand& stand_in, std::span<const std::string> words);

// Throws InputError, with a pointer to the right command, if one of Tessera's own is given a stand-in's option.
void refuse_foreign_options(const Subcommand& own, std::span<const Subcommand> all, std::span<const std::string> words);

}  // namespace tessera
