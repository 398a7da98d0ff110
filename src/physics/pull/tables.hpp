// A Pull as the flat arrays that kernels read and write.
#pragma once

#include <vector>

#include "core/atomics.hpp"
#include "physics/pull/geometry.hpp"

namespace tessera {

// An atom's part in a centre.
struct PullMember {
  int centre;  // for an atom of a cylinder, the coordinate
  double weight;
};

struct PullCentre {
  Centring centring;
  int cosine_axis;
  int anchor;  // the centre that is its anchor atom alone
  Vec3d axes;  // along which any coordinate depends on it
  int first_use;
  int end_use;
};

// A centre as one end of a coordinate's vector.
struct PullUse {
  int coordinate;
  int end;  // its place in PullCoordinate::groups
};

// All that a step finds out about a coordinate. Outputs pick from it as from an array of doubles.
struct PullReading {
  double value = 0;
  double turned_value = 0;  // that of a dihedral angle in the turn nearest to the reference
  double reference = 0;
  double acts = 0;  // 1 or 0
  double energy = 0;
  double own_force = 0;
  double force = 0;  // with that of the formulas which use it
  double work = 0;   // of a steered one
  std::array<Vec3d, 6> centres{};
  PullVectors vectors{};
  PullVectors gradients{};

  // Of a cylinder.
  double mean_height = 0;
  double inverse_weight = 0;
  Vec3d radial_gradient{};
};

// Why a coordinate or a centre has no meaning.
enum class PullTrouble { kNone, kGroupTooWide, kVectorTooLong, kEmptyCylinder, kReferenceOutOfRange, kNotFinite };

// Sums over the members are integers, which makes them the same in any order and on any ranks.
struct PullSum {
  static constexpr double kUnits = 0x1p34;

  std::int64_t units;

  // To sums that are adjacent.
  template <std::size_t N>
  HOST_DEVICE static void add_each(PullSum* sums, const std::array<double, N>& terms) {
    constexpr double kMostForAWarp = 0x1p12;
    std::array<std::int64_t, N> rounded;
    bool are_small = true;
    UNROLL for (std::size_t i = 0; i < N; ++i) {
      rounded[i] = round_to<std::int64_t>(terms[i] * kUnits);
      are_small &= std::abs(terms[i]) < kMostForAWarp;
    }
    if (are_small) return combined_atomic_add<1>(&sums->units, rounded);
    UNROLL for (std::size_t i = 0; i < N; ++i) atomic_add(sums[i].units, rounded[i]);
  }

  HOST_DEVICE void add(double term) { add_each(this, std::array{term}); }
  [[nodiscard]] HOST_DEVICE double value() const { return static_cast<double>(units) / kUnits; }
};

struct PullVectorSum {
  PullSum x, y, z;

  HOST_DEVICE void add(Vec3d term) { PullSum::add_each(&x, std::array{term.x, term.y, term.z}); }
  [[nodiscard]] HOST_DEVICE Vec3d value() const { return {x.value(), y.value(), z.value()}; }
};

// Over a cylinder's atoms: the weight and its gradient, and each of those times the height along the axis.
struct CylinderSums {
  PullSum weight, height;
  PullVectorSum slope, slope_by_height;
};

struct PullTables {
  explicit PullTables(const Pull& pull);

  // The groups come first among the centres, and their anchors follow. The cylinders' atoms are the last members.
  std::vector<PullCentre> centres;
  std::vector<PullUse> uses;
  std::vector<PullMember> members;
  std::vector<int> atoms;  // of the members
  int members_of_centres = 0;
};

// For the user. `index` counts through the coordinates, and then the groups.
std::string describe(PullTrouble trouble, int index, const Pull& pull);

}  // namespace tessera
