#include "engine/planning/step_cost.hpp"

#include <algorithm>

#include "comm/links.hpp"
#include "physics/mesh_levels.hpp"

namespace tessera {
namespace {

// In microseconds, rounded from benchmarks/kernels and benchmarks/replay.
constexpr double kPairsPerAtom = 7.5e-4;  // with pruning and searching, at water's density and a cut-off of 0.9 nm
constexpr double kBondedPerAtom = 1e-4;
constexpr double kUpdatePerAtom = 7e-5;
constexpr double kInterpolationPerAtom = 1.6e-4;
constexpr double kTransformPerPoint = 4e-5;
constexpr double kLevelChangePerPoint = 8e-6;  // restricting and prolonging a block; estimated
constexpr double kPackingPerByte = 1e-6;
constexpr double kPackingLatency = 11;  // the two kernels around a transfer
constexpr double kLeastKernel = 4;
constexpr double kSearchTogether = 5;  // for each step, what the ranks' exchanges add to a search

constexpr Links kLinks;
constexpr double kNeighboursOnOtherNodes = 0.5;  // by bytes

// What lists, patches and the cores of blocks typically reach past the cut-off and past a domain, in nm.
constexpr double kListBuffer = 0.45;
constexpr double kPatchMargin = 1.3;
constexpr double kCoreMargin = 0.65;

// The times of transfers with their packing, by the bytes that one rank receives.
struct Machines {
  int ranks;
  int nodes;

  [[nodiscard]] double message(double bytes, double far_share, bool with_all) const {
    const double transit = nodes > 1 ? kLinks.exchange(0, far_share * bytes, with_all) : kLinks.direct(bytes);
    return kPackingLatency + kPackingPerByte * bytes + transit;
  }

  [[nodiscard]] double with_neighbours(double bytes) const { return message(bytes, kNeighboursOnOtherNodes, false); }
  [[nodiscard]] double with_all(double bytes) const { return message(bytes, 1 - 1.0 / nodes, true); }

  // Two stages within the node, between which its ranks share the bytes that leave it.
  [[nodiscard]] double sum_within_node(double bytes) const {
    return ranks > 1 ? 2 * (kLeastKernel + kLinks.direct(bytes) + kPackingPerByte * bytes) : 0;
  }
  [[nodiscard]] double sum(double bytes) const {
    return sum_within_node(bytes) + (nodes > 1 ? kLinks.sum(bytes, ranks, nodes) : 0);
  }
};

struct MeshCost {
  double beside_pairs;  // what it takes from a particle rank's GPU
  double chain;         // from spreading to gathering
};

// The share of the system that a domain covers once it has grown by `growth` along each divided axis.
double grown_share(const Workload& workload, DomainGrid grid, double growth) {
  double share = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.shape[axis] > 1) share *= 1.0 / grid.shape[axis] + growth / workload.occupied_heights[axis];
  }
  return share;
}

double transform(double points) { return 3 * kLeastKernel + kTransformPerPoint * points; }
double interpolation(double atoms) { return 2 * kLeastKernel + kInterpolationPerAtom * atoms; }

MeshCost two_level_cost(const Workload& workload, const MeshSetup& mesh, DomainGrid grid, Machines machines) {
  const Vec3i reach = local_reach(mesh, workload.box);
  double core = 1;
  double block = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double points = mesh.points[axis];
    const double extent = points * (1.0 / grid.shape[axis] + 2 * kCoreMargin / workload.box.height(axis)) + mesh.order;
    core *= std::min(extent, points);
    block *= std::min(extent + 2 * reach[axis], points);
  }
  // The cores overlap, so a point may come from several ranks.
  const double bytes = 4 * core * (block * grid.size() / mesh.size() - 1);
  const double coarse = coarse_mesh(mesh).size();
  const double home = workload.atoms / grid.size();
  // The coarse charges cross the network with the fine ones.
  const double both_levels =
      std::max(transform(block), transform(coarse) + 4 * kLeastKernel) + machines.sum_within_node(4 * coarse);
  return {kInterpolationPerAtom * home + kTransformPerPoint * (block + coarse) + kLevelChangePerPoint * block +
              2 * kPackingPerByte * bytes,
          interpolation(home) + 2 * kLeastKernel + machines.with_neighbours(bytes) + both_levels};
}

MeshCost mesh_cost(const Workload& workload, const MeshSetup& mesh, DomainGrid grid, PmePlacement pme,
                   Machines machines) {
  const double points = mesh.size();
  const double home = workload.atoms / grid.size();
  const double patch = points * std::min(1.0, grown_share(workload, grid, 2 * kPatchMargin));
  const double slab = points * divide_up(mesh.points.x, grid.size()) / mesh.points.x;
  switch (pme) {
    case PmePlacement::kRankGetsAtoms:
      return {0, transform(points) + machines.with_all(16 * workload.atoms) + interpolation(workload.atoms) +
                     machines.with_all(12 * workload.atoms)};
    case PmePlacement::kRankGetsPatches:
      return {kInterpolationPerAtom * home,
              transform(points) + interpolation(home) + 2 * machines.with_all(4 * patch * grid.size())};
    case PmePlacement::kSlabOnEveryRank:
      return {kInterpolationPerAtom * home + kTransformPerPoint * slab + kPackingPerByte * 8 * (patch + slab),
              interpolation(home) + 4 * kLeastKernel + transform(slab) + 2 * machines.with_neighbours(4 * patch) +
                  2 * machines.with_all(4 * slab)};
    case PmePlacement::kTwoLevels:
      return two_level_cost(workload, mesh, grid, machines);
    case PmePlacement::kWholeOnEveryRank:
      break;
  }
  return {kInterpolationPerAtom * home + kTransformPerPoint * points,
          transform(points) + interpolation(home) + machines.sum(4 * points)};
}

}  // namespace

double share_with_halo(const Workload& workload, DomainGrid grid) {
  return grown_share(workload, grid, workload.cutoff + kListBuffer);
}

double step_time(const Workload& workload, DomainGrid grid, PmePlacement pme, int nodes) {
  const Machines machines{grid.size() + (has_pme_rank(pme) ? 1 : 0), nodes};
  const double home = workload.atoms / grid.size();
  const double halo = workload.atoms * share_with_halo(workload, grid) - home;
  const double pairs_per_atom = kPairsPerAtom * workload.density / 100 * std::pow((workload.cutoff + 0.25) / 1.15, 3);
  // Halo clusters have short lists, which cost more a pair.
  const double kernels = kLeastKernel + (pairs_per_atom + kBondedPerAtom) * home + 0.3 * pairs_per_atom * halo;
  const double halo_chain =
      grid.size() > 1 ? 2 * machines.with_neighbours(12 * halo) + kLeastKernel + kernels * halo / (home + halo) : 0;
  const MeshCost mesh = workload.mesh ? mesh_cost(workload, *workload.mesh, grid, pme, machines) : MeshCost{};
  return std::max({kernels + mesh.beside_pairs, halo_chain, mesh.chain}) + kLeastKernel + kUpdatePerAtom * home +
         (machines.ranks > 1 ? kSearchTogether : 0);
}

}  // namespace tessera
