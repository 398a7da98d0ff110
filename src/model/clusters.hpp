// The one atom order of a rank. Atoms are sorted by zone, by column of a cell grid, and along the column. Each column
// is padded to whole clusters of eight slots.
//
// Zone 0 holds the home atoms. Bit d of a halo atom's zone is set if its owner lies further along axis d. A set of
// atoms is this rank's to compute if no bit is set in all their zones: the eighth-shell rule.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/lattice.hpp"
#include "model/prototypes.hpp"

namespace tessera {

inline constexpr int kClusterSize = 8;
inline constexpr int kZoneCount = 8;
inline constexpr int kFiller = -1;  // the atom number of a padding slot

// A slot in the low bits and, above, the whole boxes to add to its position: two bits an axis, like a position's own.
struct SlotImage {
  static constexpr int kSlotBits = 26;

  std::uint32_t bits;

  HOST_DEVICE static SlotImage of(int slot, Vec3i boxes) {
    const int image = (boxes.x & 3) | ((boxes.y & 3) << 2) | ((boxes.z & 3) << 4);
    return {static_cast<std::uint32_t>(slot) | (static_cast<std::uint32_t>(image) << kSlotBits)};
  }
  [[nodiscard]] HOST_DEVICE int slot() const { return static_cast<int>(bits & ((1U << kSlotBits) - 1)); }
  [[nodiscard]] HOST_DEVICE Vec3i boxes() const {
    const int image = static_cast<int>(bits >> kSlotBits);
    return {image, image >> 2, image >> 4};
  }
  [[nodiscard]] HOST_DEVICE SlotImage next(int slots) const { return {bits + slots}; }
};

// Covers a domain and its halo. Along an axis that the decomposition does not divide, it is periodic; along the
// others, its outer cells extend without end.
struct CellGrid {
  Vec3i origin;  // coarse
  Vec3i cells_per_box;
  Vec3i cells;
  Vec3i home_cells;  // these come first
  Vec3<bool> periodic;
  int zones = 1;  // one more than the highest in use

  template <class P>
  [[nodiscard]] HOST_DEVICE Vec3i offset(Position<P> position) const {
    return (coarse<P>(position).template as<unsigned>() - origin.as<unsigned>()).template as<int>();
  }

  // Along a periodic axis this runs on into the neighbouring boxes. Each cell may be split into `parts`.
  [[nodiscard]] HOST_DEVICE int cell(int axis, std::int64_t offset, int parts = 1) const {
    const int index = static_cast<int>((offset * cells_per_box[axis] * parts) >> kCoarseBoxBits);
    if (periodic[axis]) return index;
    return index < 0 ? 0 : index < cells[axis] * parts ? index : cells[axis] * parts - 1;
  }

  // The nearest cell that a zone uses along x or y. Bundles overhang their domain, and in a column of their own those
  // few atoms would make clusters as long as the domain, each of which holds up a whole kernel.
  [[nodiscard]] HOST_DEVICE int in_zone(int zone, int axis, int cell) const {
    if (periodic[axis]) return cell;
    return (zone >> axis & 1) != 0 ? std::max(cell, home_cells[axis]) : std::min(cell, home_cells[axis] - 1);
  }

  [[nodiscard]] HOST_DEVICE int columns() const { return cells.x * cells.y; }
  [[nodiscard]] HOST_DEVICE int column(int zone, int x, int y) const { return (zone * cells.x + x) * cells.y + y; }
};

struct ClusterRange {
  int first = 0;
  int count = 0;
};

template <class P>
struct Clusters {
  const Particle<P>* particles;  // by slot, like the next three
  const int* atoms;
  const int* prototypes;
  const int* lj_types;
  const std::uint8_t* zones;  // by cluster
  const int* cell_slots;      // for each column, the first slot of each cell and the end of the last
  int count;
  CellGrid grid;
  const Lattice<P>* lattice;

  [[nodiscard]] HOST_DEVICE Position<P> position(SlotImage image) const {
    return particles[image.slot()].position + whole_boxes<P>(image.boxes());
  }
};

}  // namespace tessera
