// A prmtop's content, checked and in the model's units, but still flat: atoms count from 0 over the whole system.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/amber/restart.hpp"
#include "model/system.hpp"

namespace tessera::amber {

struct PrmtopAtom {
  std::string name;
  std::string type;
  std::string tree;
  int residue = 0;
  int lj_type = 0;
  double charge = 0;
  double mass = 0;

  [[nodiscard]] bool is_extra_point() const { return mass == 0; }
};

// Its parameter is an index into a table of types.
template <int N>
using Listed = Interaction<N, int>;

using AtomPair = std::array<int, 2>;

struct PairScales {
  double lj;
  double charge;
};

struct PrmtopTerms {
  std::vector<Listed<2>> hydrogen_bonds;  // covalent ones, which ntc and ntf single out
  std::vector<Listed<2>> heavy_bonds;
  std::vector<Listed<3>> angles;
  std::vector<Listed<2>> urey_bradleys;
  std::vector<Listed<4>> torsions;
  std::vector<Listed<2>> pairs;
  std::vector<Listed<4>> impropers;
  std::vector<Listed<5>> cmaps;
  std::vector<Listed<2>> exclusions;  // without a type
};

struct PrmtopTypes {
  std::vector<Harmonic> bonds;
  std::vector<Harmonic> angles;
  std::vector<Harmonic> urey_bradleys;
  std::vector<Cosine> torsions;
  std::vector<PairScales> pairs;
  std::vector<Harmonic> impropers;
  std::vector<CmapGrid> cmaps;
};

struct Prmtop {
  std::string title;
  std::vector<PrmtopAtom> atoms;
  std::vector<std::string> residue_names;
  PrmtopTerms terms;
  PrmtopTypes types;
  std::vector<AtomPair> torsion_ends;  // also of those that have no energy
  bool repeats_pairs = false;          // several torsions claimed one 1-4 pair
  bool is_chamber = false;
  std::vector<int> molecule_sizes;  // as the file declares them, if it does
  LennardJonesTable lj;
  LennardJonesTable lj14;
  double coulomb_constant = 0;
  BoxShape box_shape = BoxShape::kNone;
  bool is_octahedron = false;
  Location bonds_given_at;
  Location exclusions_given_at;
};

// Throws InputError.
Prmtop read_prmtop(const std::filesystem::path& path);

}  // namespace tessera::amber
