#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "formats/checks.hpp"
#include "formats/fingerprint_parts.hpp"

namespace tessera {

// What the readers have to say about input that they can read.
struct Messages {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<Objection> objections;
  std::vector<Correction> corrections;

  void warn(const Location& where, const std::string& message) { warnings.push_back(where.text() + ": " + message); }
  void object(Check check, const Location& where, const std::string& message) {
    objections.push_back({check, where.text() + ": " + message});
  }
  // Lets a run that version 0.1 began go on although `part` now reads differently. Only such a run shows `why`.
  void corrected(std::string part, std::string why) { corrections.push_back({std::move(part), std::move(why)}); }
};

}  // namespace tessera
