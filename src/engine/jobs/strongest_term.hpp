#pragma once

#include <vector>

#include "formats/inputs.hpp"
#include "model/quantities.hpp"

namespace tessera {

struct StrongestTerm {
  EnergyTerm term = EnergyTerm::kBond;
  double force = 0;        // the largest on any of its atoms; infinite if that is not a number
  std::vector<int> atoms;  // empty if no term exerts a force
  double distance = 0;     // if there are two
};

// The one interaction that pushes hardest, among the bonded terms, the restraints and the pairs in contact. It works on
// the host, in time linear in the atoms, and takes forces of any size.
StrongestTerm find_strongest_term(const Inputs& inputs, const State& state);

// A sentence to append to a message, or nothing.
std::string describe(const StrongestTerm& strongest, const Inputs& inputs);

}  // namespace tessera
