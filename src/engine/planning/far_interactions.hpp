#pragma once

#include "core/box.hpp"
#include "model/run_parameters.hpp"
#include "model/system.hpp"

namespace tessera {

// A rank can compute a term only if the halo holds all its atoms. This moves the terms whose atoms no short chain of
// bonds keeps that close to System::between_molecules, and adds the excluded pairs of which the same is true.
// Where many terms are only a little too long, as in coarse-grained models, it keeps them, and returns how far the halo
// must reach for that. Otherwise it returns 0.
double separate_far_interactions(System& system, const NonbondedParameters& nonbonded, const Box& box,
                                 const std::vector<Vec3d>& positions);

// The atoms of System::between_molecules as one molecule with those terms.
struct FarSystem {
  std::vector<int> global_numbers;
  System system;
};

FarSystem far_system(const System& system);

}  // namespace tessera
