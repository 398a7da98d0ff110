// What differs between the end states of an alchemical change. Each array of two has state A, then state B.
#pragma once

#include <array>
#include <vector>

#include "model/energy_terms.hpp"
#include "model/lambdas.hpp"

namespace tessera {

struct AtomEnds {
  std::array<int, 2> lj_types;
  std::array<double, 2> charges;
  std::array<double, 2> masses;
};

// A profile along an internal coordinate x, whose parameters a, b, c and d are mixed linearly.
struct PerturbedTerm {
  enum class Coordinate {
    kDistance,
    kAngle,
    kDihedral,
    kAngleOfVectors,  // from the first atom to the second, and from the third to the fourth
  };
  enum class Profile {
    kHarmonic,     // b (x - a)^2 / 2
    kQuartic,      // b (x^2 - a)^2 / 4
    kInCosine,     // b (cos(x) - a)^2 / 2
    kPeriodic,     // b (1 + cos(c x - a))
    kCosinePower,  // b (-cos(x))^c
    kMorse,        // b (1 - exp(-c (x - a)))^2
    kFlatWell,     // zero from a to b, harmonic with the stiffness d outside that, and linear beyond c
  };

  std::array<int, 4> atoms;  // unused places repeat the last
  Coordinate coordinate;
  Profile profile;
  Lambda follows;
  EnergyTerm counts_as;
  std::array<std::array<double, 4>, 2> parameters;
};

// Plain Coulomb and Lennard-Jones without a cut-off, whose energies are mixed.
struct PerturbedPair {
  enum class Kind {
    kOneFour,
    // These two stay as they are while their molecule is decoupled from the others.
    kKeptOneFour,
    kKept,  // it counts as non-bonded
  };

  std::array<int, 2> atoms;
  Kind kind;
  double charge_scale;  // of the atoms' charges. That of a kept pair includes them
  std::array<double, 2> c6;
  std::array<double, 2> c12;
};

// One of the molecule's constraints.
struct PerturbedConstraint {
  std::array<int, 2> atoms;
  std::array<double, 2> lengths;
};

// Its terms and pairs are in no other list.
struct PerturbedInteractions {
  std::vector<PerturbedTerm> terms;
  std::vector<PerturbedPair> pairs;
  std::vector<PerturbedConstraint> constraints;
};

}  // namespace tessera
