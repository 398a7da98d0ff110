#pragma once

#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace tessera {

// Moves one atom for the plugins' eyes alone, to check their gradient.
struct Nudge {
  int atom = -1;
  Vec3d shift;
};

// What a computation of the forces is for.
struct ForceWork {
  bool prunes = true;
  bool advances = false;  // it is a step of dynamics, not a trial or a repetition for output
  bool reports = false;   // the declared quantities are wanted
  Nudge nudge{};
  std::vector<std::string> only{};  // the names of the providers that take part; empty for all
};

}  // namespace tessera
