// What holds a molecule together.
#pragma once

#include <vector>

#include "model/system.hpp"

namespace tessera {

inline constexpr int kMaxFragmentAtoms = 5;
inline constexpr int kMaxBundleAtoms = 64;

struct Link {
  int atom;
  double length;
};

// For each atom, its neighbours by bond or constraint. A virtual site is linked to its first parent. A link has its
// rest length, or for a soft bond the length that heat may give it.
std::vector<std::vector<Link>> links(const MoleculeType& type);

// Atoms that constraints connect, or one free atom.
struct ConstrainedSet {
  std::vector<int> atoms;                           // the one with most constraints first
  std::vector<Interaction<2, double>> constraints;  // between places in `atoms`, the lower first
};

// Every atom with mass is in a fragment, a network or a moving rigid water. Fragments are the sets that one thread
// moves. Networks are the others: those that are larger, or have a frozen atom, or a mass or length that lambda
// changes.
std::vector<ConstrainedSet> fragments(const MoleculeType& type);
std::vector<ConstrainedSet> networks(const MoleculeType& type);
std::vector<Interaction<3, WaterGeometry>> moving_waters(const MoleculeType& type);

// A bundle is a set of atoms that fragments and virtual sites connect; it lives on one rank. This gives for each atom
// the one that decides where its bundle lives.
std::vector<int> bundle_anchors(const MoleculeType& type);

// The sets that are too large for bundles. Their fragments and sites migrate by themselves.
std::vector<std::vector<int>> scattered_site_sets(const MoleculeType& type);

}  // namespace tessera
