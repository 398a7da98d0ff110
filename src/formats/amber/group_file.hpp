#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace tessera::amber {

// The options of one simulation.
struct GroupLine {
  Location where;
  std::vector<std::string> words;
};

// The file of pmemd's -groupfile. Blank lines and comments after # are left out, and quotes keep blanks within a word.
// Throws InputError.
std::vector<GroupLine> read_group_file(const std::filesystem::path& path);

}  // namespace tessera::amber
