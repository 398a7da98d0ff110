// What a .tpr holds, in its own terms. Every index in it has been checked.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "formats/gromacs/binary_input.hpp"
#include "formats/gromacs/tpr/functions.hpp"
#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera::tpr {

// The file's versions at which something that is read here changed.
inline constexpr int kOldestVersion = 127;  // GROMACS 2022
inline constexpr int kWithoutAtomicNumbers = 128;
inline constexpr int kWithEnsembleTemperature = 129;
inline constexpr int kWithMassRepartition = 131;
inline constexpr int kWithPressureTolerance = 133;
inline constexpr int kWithMartiniStateB = 134;
inline constexpr int kWithRestraintCentres = 135;
inline constexpr int kWithNeuralPotential = 137;
inline constexpr int kNewestVersion = 138;  // GROMACS 2026

struct ParameterSet {
  const Function* function;
  std::vector<double> values;
  std::vector<double> in_state_b{};  // empty if the function has none
};

struct Term {
  int parameters;  // the number of their set
  std::vector<int> atoms;
};

struct Molecule {
  std::string name;
  std::vector<Atom> atoms;  // all with their ends
  std::vector<Term> terms;
  std::vector<std::vector<int>> exclusions;  // symmetric, and perhaps with repeats
};

struct Block {
  MoleculeBlock molecules;  // their count may be 0
  // Of each atom, or of none. refcoord-scaling says what they are relative to.
  std::vector<Vec3d> references;
  std::vector<Vec3d> references_in_b;
};

// In the file's order.
enum GroupKind {
  kBaths,
  kEnergies,
  kAccelerated,
  kFrozen,
  kUser1,
  kUser2,
  kMotion,
  kCompressed,
  kFit,
  kQuantum,
  kKinds
};

struct Groups {
  std::vector<std::string> names;
  std::string numbers;  // a byte for each atom, which may lie past the names. Empty if all are 0

  [[nodiscard]] std::size_t of(int atom) const {
    return numbers.empty() ? 0 : static_cast<unsigned char>(numbers[atom]);
  }
};

struct Topology {
  std::string title;
  int lj_types = 0;  // the first parameter sets are their table
  std::vector<ParameterSet> parameters;
  std::vector<int> wall_types;
  double pair_charge_scale = 1;
  std::vector<Molecule> molecules;
  std::vector<Block> blocks;
  std::vector<Term> between_molecules;
  std::vector<CmapGrid> cmap_grids;
  std::array<Groups, kKinds> groups;
};

struct Settings {
  std::vector<std::string> assignments;  // KEY = VALUE, as in an .mdp file. The groups' names are not among them
  std::vector<Vec3d> restraint_centres;  // in fractions of the box vectors
  std::map<std::string, std::vector<int>> pull_groups;  // by the key of the name. Their atoms may be past the system's
  std::vector<int> wall_types;
  std::vector<int> frozen_axes;  // three for each group
};

struct Contents {
  std::string program;
  int version = 0;
  State state;
  Topology topology;
  Settings settings;
};

// These throw InputError, also for the features whose parts of the file they cannot pass over.
Contents read_contents(const std::filesystem::path& path);
Topology read_topology(BinaryInput& input, int version, int atoms);
void read_pull(BinaryInput& input, Settings& settings);
Settings read_settings(BinaryInput& input, int version);

}  // namespace tessera::tpr
