#pragma once

#include <string>
#include <vector>

#include "engine/jobs/preparation.hpp"

namespace tessera {

// What the other simulations must know of one, to tell whether and how they can exchange with it.
struct ReplicaFacts {
  std::vector<std::string> obstacles;  // to any exchange
  NamedTexts in_common;                // what all must agree on, by a description
  NamedTexts hamiltonian;              // as in the fingerprint, without what cannot change the potential
  NamedTexts movable;                  // the part of that which a Rung can stand for
  bool needs_trial = false;            // its potential may depend on more, such as the steps so far
  bool has_plumed = false;
  std::vector<PullCoordinate> windows;
  std::optional<int> lambda_state;
  double mass_lambda = 0;
  // Whether the weight of a configuration has a part that the rule lacks. It cancels between equal states.
  std::string hidden_weight;
  double temperature = 0;
  double pressure = 0;
  bool has_barostat = false;
  std::vector<Vec3d> frozen_coordinates;  // of the atoms that have any; the others are 0
  Box box;
  int atoms = 0;
};

// On the simulation's root.
ReplicaFacts facts_of(const Preparation& run);

}  // namespace tessera
