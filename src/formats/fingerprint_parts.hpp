// The parts of the inputs that a run's fingerprint tells apart. Checkpoints hold these names, so they cannot change.
#pragma once

#include <string>
#include <string_view>

namespace tessera {

namespace part {

inline constexpr const char* kAtoms = "the atoms, charges or masses";
inline constexpr const char* kBondedTerms = "the bonded terms";  // with 1-4 pairs and NMR restraints
inline constexpr const char* kConstraints = "the constraints or virtual sites";
inline constexpr const char* kExclusions = "the exclusions";
inline constexpr const char* kLennardJones = "the Lennard-Jones parameters";
inline constexpr const char* kPositionRestraints = "the position restraints";
inline constexpr const char* kEndStates = "the end states of the alchemical change";
inline constexpr const char* kGroups = "the atom groups";  // the next two together, for checkpoints that lack those
inline constexpr const char* kCoupledGroups = "the atom groups of the coupling";
inline constexpr const char* kWrittenAtoms = "the atom groups of the compressed trajectory";  // if there is one
inline constexpr const char* kPulling = "the pulled groups, or the restraints on them";
inline constexpr const char* kPluginNeeds = "the plugins' atoms, outputs or starting states";
inline constexpr const char* kAnnealing = "the annealing schedule";
inline constexpr const char* kStartingTime = "the starting time";
inline constexpr const char* kCoordinates = "the starting coordinates";  // with the box
inline constexpr const char* kVelocities = "the starting velocities";

// A key of the parameter file, as the echo spells it.
inline std::string setting(std::string_view key) { return std::string("setting ").append(key); }

}  // namespace part

// A part that version 0.1 read wrongly from these files.
struct Correction {
  std::string part;
  std::string why;
};

}  // namespace tessera
