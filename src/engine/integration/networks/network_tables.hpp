// How a system's networks of constraints are shared out among teams of threads. It depends on the topology alone.
#pragma once

#include <vector>

#include "model/atom_sets.hpp"
#include "model/system.hpp"

namespace tessera {

// A constraint in a patch. All copies of a molecule share these, so the numbers count within the network.
struct alignas(16) PatchLink {
  std::array<int, 2> atoms;
  std::array<int, 2> in_patch;  // the same atoms, by the patch's own numbers
  double squared_length;
  int constraint;
  int colour;
  float length_change = 0;  // from state A to state B
  bool is_overlap = false;  // another patch has it in its core
};

// Constraints that one team solves, and a core of atoms that it gives the result for. A large network is cut into
// cores, and each patch reaches so far past its core that the cut is not felt there.
struct alignas(16) Patch {
  static constexpr int kMostLinks = 256;

  int network;
  int first_place;       // of the network, among the atoms of all networks
  int first_constraint;  // likewise
  int core_start;        // within the network. The patch numbers these atoms first
  int core_size;
  int atoms;
  int first_link;
  int links;
  int first_colour;  // in colour_starts
  int colours;
};

// A network of several patches, as one. It is solved that way if they disagree where their cores meet.
struct CutNetwork {
  Patch whole;
  int first_seam;  // among the links
  int seams;
  int first_rod;  // of the memory that it is solved in
};

// The mass at a place, or the length of a link, in the two end states.
struct NetworkChange {
  int index;
  std::array<double, 2> ends;
};

struct NetworkTables {
  static constexpr int kMostConstraintsOnAnAtom = 64;

  AtomSets sets;
  std::vector<double> masses;  // by place
  std::vector<int> frozen;
  int constraints = 0;

  std::vector<Patch> patches;
  std::vector<CutNetwork> cut_networks;
  int rods = 0;  // of all cut networks
  std::vector<PatchLink> links;
  std::vector<int> colour_starts;  // for each patch, within its links, and their end

  std::vector<NetworkChange> mass_changes;
  std::vector<NetworkChange> length_changes;

  // Throws InputError if an atom has too many constraints.
  explicit NetworkTables(const System& system);
};

}  // namespace tessera
