// What holds a molecule together.
#pragma once

#include <vector>

#include "model/system.hpp"

namespace tessera {

inline constexpr int kMaxConstrainedAtoms = 5;
inline constexpr int kMaxBundleAtoms = 64;

struct Link {
  int atom;
  double length;
};

// For each atom, its neighbours by bond or constraint. A virtual site is linked to its first parent. A link has its
// rest length, or for a soft bond the length that heat may give it.
std::vector<std::vector<Link>> links(const MoleculeType& type);

// Atoms that constraints connect, or one free atom.
struct Fragment {
  std::vector<int> atoms;                           // the one with most constraints first
  std::vector<Interaction<2, double>> constraints;  // between places in `atoms`, the lower first
};

// Every atom with mass is in one of these or in a rigid water. Throws InputError if one is too large.
std::vector<Fragment> fragments(const MoleculeType& type);

// A bundle is a set of atoms that constraints and virtual sites connect; it lives on one rank. This gives for each atom
// the one that decides where its bundle lives. Throws InputError if a bundle is too large.
std::vector<int> bundle_anchors(const MoleculeType& type);

}  // namespace tessera
