#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace tessera {

// Moves one atom, or strains all atoms and the box, for the plugins' eyes alone. That checks their forces and virial.
struct Nudge {
  int atom = -1;
  Vec3d shift{};
  std::array<Vec3d, 3> strain{};  // the rows of a matrix

  [[nodiscard]] HOST_DEVICE Vec3d strained(Vec3d x) const {
    return x + Vec3d{dot(strain[0], x), dot(strain[1], x), dot(strain[2], x)};
  }
};

// What a computation of the forces is for.
struct ForceWork {
  bool prunes = true;
  bool advances = false;        // it is a step of dynamics, not a trial or a repetition for output
  bool reports = false;         // the declared quantities are wanted
  bool compares_states = true;  // among them, the energies of the other lambda states
  bool only_virial = false;     // of the sums, if there are any, nothing else will be read
  int slow_weight = 1;          // with multiple time steps, the steps that the meshes' forces stand for; 0 between them
  Nudge nudge{};
  std::vector<std::string> only{};  // the names of the providers that take part; empty for all
};

}  // namespace tessera
