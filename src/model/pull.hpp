// Potentials on lengths and angles between the centres of groups of atoms: GROMACS's pull code and AMBER's restraints.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/vec3.hpp"
#include "model/system.hpp"

namespace tessera {

// Which image of each atom counts for a centre.
enum class Centring {
  kAsFollowed,  // the one that has moved continuously from the coordinates as given
  kNearAnchor,
  kNearCentre,  // nearest to the previous step's centre, and at first to the anchor
  kCosine,      // any: the centre is the phase of the density along one axis
};

struct PullGroup {
  std::string name;
  std::vector<int> atoms;
  std::vector<double> weights;  // with the masses; their sum is positive
  Centring centring = Centring::kAsFollowed;
  int anchor = 0;  // an atom, or for kCosine the axis
};

// A vector runs from one centre to the next: the first to the second, the third to the fourth, the fifth to the sixth.
enum class PullGeometry {
  kDistance,
  kDirection,
  kCylinder,           // a direction, from those atoms of the first group that lie around the second centre
  kPeriodicDirection,  // by the image that is nearest to the reference
  kRelativeDirection,  // the first vector along the second
  kAngle,
  kDihedral,
  kAngleToAxis,
  kTransformation,  // a formula of earlier coordinates
};

HOST_DEVICE constexpr int vectors_of(PullGeometry geometry) {
  if (geometry == PullGeometry::kTransformation) return 0;
  if (geometry == PullGeometry::kDihedral) return 3;
  return geometry == PullGeometry::kRelativeDirection || geometry == PullGeometry::kAngle ? 2 : 1;
}

HOST_DEVICE constexpr bool is_angle(PullGeometry geometry) {
  return geometry >= PullGeometry::kAngle && geometry <= PullGeometry::kAngleToAxis;
}

enum class PullShape {
  kWell,
  kSoftWell,  // AMBER's ialtd: quartic below the well, and bounded beyond its outer high bound
  kSlope,     // the value times the well's high stiffness
};

// The steps over which something goes from a first value to a last one, changing every `stride` steps.
struct StepRange {
  std::int64_t first = 0;
  std::int64_t last = 0;  // 0: it has no end, and keeps the first value
  std::int64_t stride = 1;
  bool is_geometric = false;  // stiffnesses change by equal factors
};

// One operation of a formula. Its operands are earlier nodes.
struct FormulaNode {
  // clang-format off
  enum class Kind {
    kConstant, kCoordinate, kTime,
    kAdd, kSubtract, kMultiply, kDivide, kPower, kAtan2, kMin, kMax, kLess, kLessOrEqual, kEqual, kChoose,
    kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh,
    kLog, kExp, kSqrt, kAbs, kSign, kRound,
  };
  // clang-format on

  Kind kind = Kind::kConstant;
  std::array<int, 3> operands{};  // for kCoordinate, the first is its number
  double constant = 0;
};

struct PullCoordinate {
  static constexpr int kOrigin = -1;

  PullGeometry geometry = PullGeometry::kDistance;
  std::array<int, 6> groups{};  // kOrigin for that fixed point
  Vec3d axes{1, 1, 1};          // 0 for the components that are left out of each vector
  Vec3d origin{};
  Vec3d direction{};  // of unit length
  int first_node = 0;
  int end_node = 0;  // the node before it gives the value

  PullShape shape = PullShape::kWell;
  FlatWell well{};       // its middle is the reference
  FlatWell last_well{};  // at the end of `steps`
  double rate = 0;       // at which the well moves, from time 0 on
  StepRange steps{};     // there is no potential outside them, unless it is steered
  bool is_steered = false;
  bool is_passive = false;  // it is only recorded, since a bonded term gives its force
  bool lists_components = false;
};

// A factor on all stiffnesses.
struct PullWeight {
  StepRange steps;
  double first = 1;
  double last = 1;
};

// Intervals are in steps, and 0 asks for no file.
struct PullOutput {
  std::int64_t values = 0;
  std::int64_t forces = 0;
  bool averages_values = false;
  bool averages_forces = false;
  bool has_references = false;
  bool has_components = false;
  bool has_centres = false;
  std::string dump{};  // AMBER's file of the values
};

struct Pull {
  bool is_ambers = false;  // then no vector takes the nearest image
  std::vector<PullGroup> groups;
  std::vector<PullCoordinate> coordinates;
  std::vector<FormulaNode> formulas;
  std::vector<PullWeight> weights;  // in the order of their steps. Elsewhere the factor is 1
  double cylinder_radius = 0;
  PullOutput output;
};

}  // namespace tessera
