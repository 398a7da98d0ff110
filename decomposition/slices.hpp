// The domains are the blocks between planes of constant fractional coordinate.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/lattice.hpp"
#include "core/math.hpp"

namespace tessera {

struct DomainGrid {
  Vec3i shape{1, 1, 1};

  [[nodiscard]] HOST_DEVICE int size() const { return product(shape); }
  [[nodiscard]] HOST_DEVICE int rank_of(Vec3i cell) const { return (cell.x * shape.y + cell.y) * shape.z + cell.z; }
  [[nodiscard]] Vec3i cell_of(int rank) const {
    return {rank / (shape.y * shape.z), rank / shape.z % shape.y, rank % shape.z};
  }

  // The image of an atom that its owner keeps: beside the anchor along divided axes, and in the box along the others.
  template <class P>
  [[nodiscard]] HOST_DEVICE Position<P> home_image(Position<P> atom, Position<P> anchor) const {
    const Position<P> beside = wrapped<P>(anchor) + nearest_image<P>(atom - anchor);
    const Position<P> inside = wrapped<P>(atom);
    return {shape.x > 1 ? beside.x : inside.x, shape.y > 1 ? beside.y : inside.y, shape.z > 1 ? beside.z : inside.z};
  }

  // A bundle belongs to the domain that holds its first atom, the anchor. `starts` are those of Slices.
  template <class P>
  [[nodiscard]] HOST_DEVICE int owner(const int* starts, Position<P> anchor) const {
    const Vec3i inside = coarse<P>(wrapped<P>(anchor));
    return rank_of({lower_bound_index(starts, shape.x, inside.x + 1) - 1,
                    lower_bound_index(starts + shape.x, shape.y, inside.y + 1) - 1,
                    lower_bound_index(starts + shape.x + shape.y, shape.z, inside.z + 1) - 1});
  }
};

// A profile counts the anchors in equal bins along x, then y, then z.
inline constexpr int kProfileBits = 10;
inline constexpr int kProfileBins = 1 << kProfileBits;

// Where the planes lie, in coarse coordinates. The first of each axis stays at zero.
struct Slices {
  DomainGrid grid;
  std::vector<int> starts;  // along x, then y, then z

  // Of equal width.
  explicit Slices(DomainGrid domains = {});

  // The slice may lie in a neighbouring box.
  [[nodiscard]] std::int64_t start(int axis, int slice) const;

  // The following take the work that each particle rank has with these slices.

  // The imbalance that moving planes can remove: that of a domain in the busiest slice of each axis.
  [[nodiscard]] double excess(std::span<const std::int64_t> work) const;
  // With equal work in each slice, if the bundles of a present slice all cost the same.
  [[nodiscard]] Slices balanced(std::span<const std::int64_t> work, std::span<const int> profiles) const;
};

}  // namespace tessera
