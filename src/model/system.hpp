// What is simulated: molecule types, each stored once, and how many of each follow one another.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/vec3.hpp"
#include "model/energy_terms.hpp"
#include "model/perturbation.hpp"

namespace tessera {

inline constexpr int kMaxAtoms = 1 << 27;
inline constexpr int kAllAxes = 0b111;

struct Atom {
  std::string name;
  std::string residue_name;
  int residue_number = 0;
  int lj_type = 0;
  double charge = 0;
  double mass = 0;  // positive, or zero for a virtual site
  int frozen = 0;   // a bit for each axis that it does not move along; none for a virtual site
  // If it is perturbed. The type above is then that of state A, and charge and mass are mixed as at the start.
  std::optional<AtomEnds> ends{};
};

// The atoms differ from each other, but the two vectors of an angle restraint may share one.
template <int N, class Parameters>
struct Interaction {
  std::array<int, N> atoms;
  Parameters parameters;
};

// stiffness (x - rest)^2 / 2, with x a length or an angle in radians
struct Harmonic {
  double rest;
  double stiffness;
  std::optional<EnergyTerm> counts_as{};  // if not as the others in its list
};

// amplitude (1 + cos(multiplicity phi - phase)), with phi = 0 for cis and multiplicity >= 0
struct Cosine {
  double phase;
  double amplitude;
  int multiplicity;
  EnergyTerm counts_as = EnergyTerm::kDihedral;
};

// c12 / r^12 - c6 / r^6
struct LennardJones {
  double c6 = 0;
  double c12 = 0;

  auto operator<=>(const LennardJones&) const = default;
};

struct ScaledPair {
  LennardJones lj;
  double charge_scale;              // multiplies the product of the two charges
  std::optional<double> charges{};  // that product, if it is not the atoms' own
};

// depth (1 - exp(-steepness (r - rest)))^2
struct Morse {
  double rest;
  double depth;
  double steepness;
};

// The sum of coefficients[n] (x - rest)^n.
struct PowerSeries {
  double rest;
  std::array<double, 5> coefficients;
};

// The lengths at rest of an angle's two bonds, and of the side opposite to it.
struct CrossCoupling {
  double first;
  double second;
  double opposite;
  double stiffness;
};

struct WaterGeometry {
  double oxygen_hydrogen;
  double hydrogen_hydrogen;
};

// Zero between the inner bounds, stiffness (x - bound)^2 / 2 out to the outer bounds, and linear beyond those. A
// torsion is taken in the period nearest the middle of the inner bounds.
struct FlatWell {
  double outer_low;
  double low;
  double high;
  double outer_high;
  double low_stiffness;
  double high_stiffness;

  bool operator==(const FlatWell&) const = default;
};

// Successive pairs with one label form a restraint, on the distance (sum r^-6)^(-1/6).
struct RestrainedPair {
  FlatWell well;  // its stiffnesses are multiples of DistanceRestraining::stiffness
  int label;
  bool is_always_conservative;

  bool operator==(const RestrainedPair&) const = default;
};

// Energies at size x size pairs of angles, each from -pi in even steps; the first angle varies slowest.
struct CmapGrid {
  int size = 0;
  std::vector<double> energies;
};

// physics/bonded_terms.hpp says what each list means. A new one goes last, which leaves old checkpoints valid.
struct BondedInteractions {
  std::vector<Interaction<2, Harmonic>> bonds;          // without those that became constraints
  std::vector<Interaction<2, Harmonic>> quartic_bonds;  // stiffness (r^2 - rest^2)^2 / 4
  std::vector<Interaction<3, Harmonic>> angles;
  std::vector<Interaction<3, Harmonic>> cosine_angles;  // stiffness (cos(x) - cos(rest))^2 / 2
  std::vector<Interaction<2, Harmonic>> urey_bradleys;  // the outer atoms of an angle
  std::vector<Interaction<4, Cosine>> torsions;         // Ryckaert-Bellemans too, as its Fourier series
  std::vector<Interaction<4, Harmonic>> impropers;
  std::vector<Interaction<5, int>> cmaps;  // an index into System::cmap_grids
  std::vector<Interaction<2, ScaledPair>> pairs;
  std::vector<Interaction<2, FlatWell>> distance_restraints;
  std::vector<Interaction<3, FlatWell>> angle_restraints;
  std::vector<Interaction<4, FlatWell>> torsion_restraints;
  // Excluded pairs that may be beyond the cut-off, with the product of their charges. The engine finds these itself.
  std::vector<Interaction<2, double>> distant_exclusions;
  std::vector<Interaction<2, Morse>> morse_bonds;
  std::vector<Interaction<2, PowerSeries>> cubic_bonds;
  std::vector<Interaction<2, Harmonic>> fene_bonds;  // -stiffness rest^2 log(1 - r^2 / rest^2) / 2
  std::vector<Interaction<3, PowerSeries>> quartic_angles;
  std::vector<Interaction<3, CrossCoupling>> bond_crosses;        // stiffness times both bonds' stretches
  std::vector<Interaction<3, CrossCoupling>> bond_angle_crosses;  // times their sum and the opposite side's
  // These two are stiffness (cos(x) - cos(rest))^2 / (2 sin(x)^2).
  std::vector<Interaction<3, Harmonic>> restricted_angles;
  std::vector<Interaction<4, Harmonic>> restricted_torsions;
  std::vector<Interaction<4, std::array<double, 5>>> bending_torsions;  // the coefficients of cos(phi)^n
  std::vector<Interaction<4, Cosine>> vector_restraints;                // on the angle between i->j and k->l
  std::vector<Interaction<2, Cosine>> tilt_restraints;                  // on that between i->j and the z axis
  std::vector<Interaction<2, double>> distant_dispersions;              // as distant_exclusions, with LJ-PME's C6
  std::vector<Interaction<2, RestrainedPair>> restrained_pairs;         // they have a provider of their own
};

// With parents i, j, k, l and parameters a, b, c, as in the GROMACS manual.
enum class Construction {
  kLinear,          // the parameters are weights, one for each parent, that add up to 1
  kFixedDistance2,  // 2fd: a
  kFixedDistance3,  // 3fd: a, b
  kFixedAngle,      // 3fad: the distance, and the angle in radians
  kOutOfPlane,      // 3out: a, b, c
  kNormal,          // 4fdn: a, b, c
};

struct VirtualSite {
  int atom;
  Construction construction;
  std::vector<int> parents;
  std::vector<double> parameters;
};

// Its atoms count from 0.
struct MoleculeType : BondedInteractions {
  std::string name;
  Location defined_at;
  std::vector<Atom> atoms;
  std::vector<Interaction<2, double>> constraints;          // fixed lengths, each pair once
  std::vector<Interaction<3, WaterGeometry>> rigid_waters;  // the oxygen first
  std::vector<VirtualSite> virtual_sites;                   // each after any that it is built from
  // Per atom: sorted, symmetric, and without the atom itself.
  std::vector<std::vector<int>> exclusions;
  bool has_connections = false;  // bonds without energy, which still have a term in GROMACS's energy file
  PerturbedInteractions perturbed{};
};

// With d the nearest image of the atom's displacement from the reference, along the axes that have a stiffness.
struct PositionRestraint {
  enum class Shape {
    kHarmonic,    // the sum over the axes of stiffness d^2 / 2
    kKeepInside,  // stiffness (|d| - radius)^2 / 2 beyond the radius; the stiffnesses that are not zero are equal
    kKeepOutside  // the same, within the radius
  };

  int atom;  // its global number
  Vec3d reference;
  Vec3d stiffness;
  Shape shape = Shape::kHarmonic;
  double radius = 0;
  Vec3d centre{};            // when the box is scaled, the reference moves as this point does
  Vec3d stiffness_change{};  // from state A to state B
};

struct MoleculeBlock {
  int type;
  int count;  // positive
};

// Symmetric, over the types that the system uses.
struct LennardJonesTable {
  int types = 0;
  std::vector<LennardJones> pairs;
  std::vector<double> c4{};  // of 12-6-4 ions: -c4 / r^4 for each pair, or empty

  [[nodiscard]] const LennardJones& operator()(int a, int b) const {
    return pairs[static_cast<std::size_t>(a) * types + b];
  }
};

struct System {
  std::string title;
  std::vector<MoleculeType> molecule_types;  // only those that a block uses
  std::vector<MoleculeBlock> blocks;
  LennardJonesTable lj;
  std::vector<int> wall_types;  // in that table, of the lower and the upper wall if there are any
  std::vector<CmapGrid> cmap_grids;
  BondedInteractions between_molecules;      // on global atom numbers, at any distance
  bool far_terms_take_nearest_image = true;  // if not, their atoms are followed from the coordinates as given
  std::vector<PositionRestraint> position_restraints;
  PerturbedInteractions perturbed_between_molecules{};
  double vdw_lambda = 0;  // at the start, for the dispersion correction

  [[nodiscard]] int atom_count() const {
    int count = 0;
    for (const MoleculeBlock& block : blocks) {
      count += block.count * static_cast<int>(molecule_types[block.type].atoms.size());
    }
    return count;
  }

  // Calls visit(molecule type, global number of the molecule's first atom), in input order.
  template <class Visit>
  void for_each_molecule(Visit visit) const {
    int first = 0;
    for (const MoleculeBlock& block : blocks) {
      const MoleculeType& type = molecule_types[block.type];
      for (int copy = 0; copy < block.count; ++copy, first += static_cast<int>(type.atoms.size())) visit(type, first);
    }
  }

  // Calls visit(atom, its global number), in input order.
  template <class Visit>
  void for_each_atom(Visit visit) const {
    for_each_molecule([&](const MoleculeType& type, int number) {
      for (const Atom& atom : type.atoms) visit(atom, number++);
    });
  }
};

}  // namespace tessera
