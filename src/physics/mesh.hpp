// Smooth particle-mesh Ewald (Essmann et al. 1995): the parts that are the same on host and device.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "core/lattice.hpp"
#include "model/quantities.hpp"
#include "model/run_parameters.hpp"
#include "physics/dispersion_splitting.hpp"
#include "physics/splitting.hpp"

namespace tessera {

// cuFFT and FFTW are fastest on products of 2, 3, 5 and 7. The size is also even.
int next_fft_size(int size);

// Grids are stored with z running fastest.
HOST_DEVICE inline int index_of(Vec3i point, Vec3i extent) {
  return (point.x * extent.y + point.y) * extent.z + point.z;
}

HOST_DEVICE inline Vec3i point_at(int index, Vec3i extent) {
  const int row = index / extent.z;
  return {row / extent.y, row % extent.y, index % extent.z};
}

// The transform of a real grid keeps half of the last axis.
HOST_DEVICE inline Vec3i half_spectrum(Vec3i points) { return {points.x, points.y, points.z / 2 + 1}; }

// A box of the mesh's points, which may wrap around its edges. It is stored like a mesh of its own.
struct MeshPatch {
  Vec3i points;  // of the mesh
  Vec3i origin;
  Vec3i extent;

  bool operator==(const MeshPatch&) const = default;
  [[nodiscard]] HOST_DEVICE int size() const { return product(extent); }

  // Turns a point of the mesh into one of the patch. False, and the origin, unless `run` points from there on are in
  // it.
  [[nodiscard]] HOST_DEVICE bool locate(Vec3i& point, int run) const {
    bool inside = true;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      point[axis] += (point[axis] < origin[axis] ? points[axis] : 0) - origin[axis];
      inside &= point[axis] + run <= extent[axis] || extent[axis] == points[axis];
    }
    if (!inside) point = {};
    return inside;
  }

  [[nodiscard]] HOST_DEVICE bool holds(Vec3i point) const { return locate(point, 1); }

  [[nodiscard]] HOST_DEVICE Vec3i point_in_mesh(int index) const { return point_in_mesh(point_at(index, extent)); }
  [[nodiscard]] HOST_DEVICE Vec3i point_in_mesh(Vec3i in_patch) const {
    Vec3i at = origin + in_patch;
    UNROLL for (int axis = 0; axis < 3; ++axis) at[axis] -= at[axis] < points[axis] ? 0 : points[axis];
    return at;
  }

  [[nodiscard]] HOST_DEVICE int index_in_mesh(int index) const { return index_of(point_in_mesh(index), points); }
};

// The second level of a two-level mesh, which takes the part of 1/r that the longest waves can carry.
struct CoarseLevel {
  double ratio = 1;  // of the mesh's points to those waves, along each axis
  Splitting splitting;
  bool fits_32_bits = false;  // whether the GPU may sum the waves in such words
};

struct MeshSetup {
  Vec3i points;
  int order = kMinPmeOrder;
  double spacing = 0;  // the widest that is accurate enough
  Splitting splitting;
  double coulomb_constant = 0;
  double ewald_beta = 1;  // of the input, for reporting its reciprocal energy. It has no part in the forces
  double largest_charge = 1;
  bool on_own_rank = false;
  bool is_shared = false;                   // among ranks, whose steps then wait for its solve
  bool box_changes = false;                 // between searches
  std::optional<CoarseLevel> coarse_level;  // where two levels are an option
  // For a mesh of LJ-PME, in place of the splitting. The Coulomb constant is then the factor on its function.
  std::optional<DispersionSplitting> dispersion{};

  // With enough points for another box.
  [[nodiscard]] MeshSetup fitted_to(const Box& box) const;

  [[nodiscard]] int size() const { return product(points); }
  [[nodiscard]] MeshPatch whole() const { return {points, {}, points}; }
  [[nodiscard]] int spectrum_size() const { return product(half_spectrum(points)); }

  // Grid units per unit charge. A 32-bit point then holds 32 of the largest charge, and as much again to spare.
  template <class P>
  [[nodiscard]] double charge_scale() const {
    return std::ldexp(1.0, P::kChargeFractionBits - std::ilogb(largest_charge) - 1);
  }
};

// Atoms that meet the mesh, and the part of it that they meet.
template <class P>
struct MeshAtoms {
  const Particle<P>* particles = nullptr;
  int count = 0;  // in whole clusters
  MeshPatch patch;
};

// Turns a run-time order into a compile-time one: visit(std::integral_constant<int, order>).
template <int kOrder = kMinPmeOrder, class Visit>
void with_spline_order(int order, Visit visit) {
  if constexpr (kOrder < kMaxPmeOrder) {
    if (order > kOrder) return with_spline_order<kOrder + 1>(order, visit);
  }
  visit(std::integral_constant<int, kOrder>{});
}

// The first of the grid points that an atom touches along one axis, and how far past that point it is.
template <class P>
struct MeshCoordinate {
  int point;
  typename P::Real fraction;

  HOST_DEVICE MeshCoordinate(typename P::Coordinate coordinate, int points) {
    // Drops the whole boxes, and as many low bits as it takes for the product to fit.
    constexpr int kBits = sizeof(coordinate) == 4 ? 32 : 48;
    const std::uint64_t scaled = std::uint64_t{(coordinate << 2) >> (8 * sizeof(coordinate) - kBits)} * points;
    constexpr std::uint64_t kOne = std::uint64_t{1} << kBits;
    point = static_cast<int>(scaled >> kBits);
    fraction = static_cast<typename P::Real>(static_cast<typename P::Coordinate>(scaled & (kOne - 1))) / kOne;
  }
};

// The cardinal B-spline's weights on kOrder successive points, and their derivatives by the position.
template <class Real, int kOrder>
struct Spline {
  std::array<Real, kOrder> weights{};
  std::array<Real, kOrder> slopes{};

  HOST_DEVICE explicit Spline(Real fraction) {
    weights[0] = 1 - fraction;
    weights[1] = fraction;
    UNROLL for (int order = 3; order <= kOrder; ++order) {
      const Real scale = Real{1} / static_cast<Real>(order - 1);
      Real below = 0;
      UNROLL for (int i = 0; i < order; ++i) {
        const Real here = weights[i];
        if (order == kOrder) slopes[i] = below - here;
        weights[i] = scale * mad(fraction + static_cast<Real>(order - 1 - i), below,
                                 (static_cast<Real>(i + 1) - fraction) * here);
        below = here;
      }
    }
  }
};

// The force on a charge, from the potential's derivatives by grid coordinates.
template <class P, class Real = typename P::Real>
HOST_DEVICE Vec3<Real> mesh_force(const Lattice<P>& lattice, Vec3i points, Real charge, Vec3<Real> by_grid) {
  return -charge * lattice.gradient(scaled(by_grid, points.as<Real>()));
}

// The mesh and its patches are even along y and z, so their planes come in runs of points that fill a 16-byte load.
inline constexpr int kPointsPerRun = 4;

template <class T>
struct alignas(16) MeshRun {
  std::array<T, kPointsPerRun> values;
};

// Moves the integer charge grid to the real one, and clears it for the next step.
template <class P>
struct TakeCharges {
  typename P::Int* sums;
  typename P::Real* charges;
  typename P::Real charge_per_unit;
  Faults faults;

  HOST_DEVICE void check_range(typename P::Int sum) const {
    constexpr auto kLimit = typename P::Int{1} << (P::kChargeFractionBits + 5);
    if (sum > kLimit || sum < -kLimit) faults.raise(Fault::kChargeGridOutOfRange);
  }

  [[nodiscard]] HOST_DEVICE typename P::Real convert(typename P::Int sum) const {
    check_range(sum);
    return static_cast<typename P::Real>(sum) * charge_per_unit;
  }

  HOST_DEVICE void operator()(int item) const {
    const auto taken = std::exchange(reinterpret_cast<MeshRun<typename P::Int>*>(sums)[item], {});
    MeshRun<typename P::Real> converted;
    UNROLL for (int i = 0; i < kPointsPerRun; ++i) converted.values[i] = convert(taken.values[i]);
    reinterpret_cast<MeshRun<typename P::Real>*>(charges)[item] = converted;
  }
};

}  // namespace tessera
