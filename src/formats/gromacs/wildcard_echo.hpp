#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "formats/text.hpp"

namespace tessera {

// The echo of the keys that were given for a pattern such as pull-*. They have no defaults to show, so a first line
// lists them: a run's fingerprint then notices one that comes or goes.
inline std::vector<std::string> wildcard_echo(std::string_view pattern,
                                              const std::map<std::string, std::string>& given) {
  std::map<std::string, std::string> plain;
  for (const auto& [name, value] : given) plain[plain_spelling(name)] = value;
  std::vector<std::string> lines{fmt::format("{} =", pattern)};
  for (const auto& [name, value] : plain) {
    lines.front() += ' ' + name;
    lines.push_back(fmt::format("{} = {}", name, value));
  }
  return lines;
}

}  // namespace tessera
