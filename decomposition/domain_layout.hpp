// The geometry of the decomposition: what each domain needs of its surroundings.
#pragma once

#include <vector>

#include "decomposition/atom_record.hpp"
#include "decomposition/slices.hpp"
#include "model/clusters.hpp"
#include "physics/mesh.hpp"

namespace tessera {

// Who solves the mesh: every rank the whole of it, every rank a slab, the last rank for all, or every rank its own
// surroundings and the whole of a coarse level.
enum class PmePlacement { kWholeOnEveryRank, kSlabOnEveryRank, kRankGetsAtoms, kRankGetsPatches, kTwoLevels };

// As --pme-exchange has them.
inline constexpr std::array kPmePlacementNames{"whole", "slabs", "atoms", "patches", "two-level"};

constexpr bool has_pme_rank(PmePlacement placement) {
  return placement == PmePlacement::kRankGetsAtoms || placement == PmePlacement::kRankGetsPatches;
}

// One of the offsets at which a domain has a neighbour. All ranks list them in the same order.
struct HaloDirection {
  int send_to;
  int receive_from;
  int zone;     // at the receiver
  Vec3i boxes;  // added to the positions that are sent
  Vec3i limit;  // an atom is sent if each of its coarse coordinates is below this

  template <class P>
  [[nodiscard]] HOST_DEVICE bool takes(const AtomRecord<P>& record) const {
    const Vec3i position = coarse<P>(record.position);
    return position.x < limit.x && position.y < limit.y && position.z < limit.z;
  }

  template <class P>
  [[nodiscard]] HOST_DEVICE AtomRecord<P> as_received(const AtomRecord<P>& record) const {
    return {record.position + whole_boxes<P>(boxes), record.atom, {}, zone};
  }
};

// Successive points along one axis of the mesh, counted on past its edges.
struct MeshSpan {
  int first;
  int count;

  [[nodiscard]] MeshSpan grown(int by) const { return {first - by, count + 2 * by}; }
};

// An axis that its span goes all round is taken whole.
MeshPatch patch_of(Vec3i points, const std::array<MeshSpan, 3>& spans);

struct DomainLayout {
  Box box;
  Box cell_box;  // the one that the cells are sized for, which need not follow every fluctuation
  DomainGrid grid;
  double list_radius = 0;
  double overhang = 0;  // how far an atom can be from its anchor, and so outside its domain
  double density = 0;   // atoms per nm^3 where there are any
  int atom_count = 0;

  // The rest of the layout is planned, and these follow the work.
  Slices slices{grid};

  // How many domains along each axis a halo reaches into.
  [[nodiscard]] Vec3i halo_depth() const;
  // Empty for the PME rank.
  [[nodiscard]] std::vector<HaloDirection> halo_directions(int rank) const;
  [[nodiscard]] CellGrid cell_grid(int rank) const;
  // The part of the mesh that a domain's atoms touch, if none strays further from it than `margin`.
  [[nodiscard]] std::array<MeshSpan, 3> mesh_spans(const MeshSetup& mesh, int rank, double margin) const;
  // That part for each domain, with even extents.
  [[nodiscard]] std::vector<MeshPatch> mesh_patches(const MeshSetup& mesh, double margin) const;
};

}  // namespace tessera
