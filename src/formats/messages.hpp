#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "formats/checks.hpp"

namespace tessera {

// What the readers have to say about input that they can read.
struct Messages {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<Objection> objections;

  void warn(const Location& where, const std::string& message) { warnings.push_back(where.text() + ": " + message); }
  void object(Check check, const Location& where, const std::string& message) {
    objections.push_back({check, where.text() + ": " + message});
  }
};

}  // namespace tessera
