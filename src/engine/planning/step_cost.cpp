#include "engine/planning/step_cost.hpp"

#include <algorithm>

#include "engine/planning/kernel_costs.hpp"
#include "physics/mesh_levels.hpp"

namespace tessera {
namespace {

using cost::kLeastKernel;

constexpr double kNeighboursOnOtherNodes = 0.5;  // by bytes
constexpr double kReceiversOnNode = 3;           // of one charge of a two-level mesh
constexpr double kHaloAtomsShare = 0.3;          // what a halo atom adds to the pair kernels, in home atoms
constexpr double kCrowding = 1.08;               // the kernels of several streams, against the sum of their times alone
constexpr double kChainDelay = 1.17;             // a chain of short kernels beside the pairs, against its time alone
constexpr double kSearchTogether = 1000;         // what the ranks' exchanges add to a search

// Typical of the lists, which are chosen after the layout.
constexpr double kInnerBuffer = 0.05;
constexpr double kOuterBuffer = 0.45;
constexpr double kPruneInterval = 10;
constexpr double kSearchInterval = 200;
// What patches and the cores of blocks typically reach past a domain, in nm.
constexpr double kPatchMargin = 1.3;
constexpr double kCoreMargin = 0.65;

// The times of transfers with their packing, by the bytes that one rank receives.
struct Machines {
  int ranks;
  int nodes;
  Links links;

  [[nodiscard]] double message(double bytes, double between_nodes) const {
    return 3 * kLeastKernel + cost::packing(bytes) + (nodes > 1 ? between_nodes : links.direct(bytes));
  }

  [[nodiscard]] double with_neighbours(double bytes) const {
    return message(bytes, links.far_direct(kNeighboursOnOtherNodes * bytes));
  }
  // A layout must suit every transport, so this has the latency of NCCL's host calls.
  [[nodiscard]] double with_all(double bytes) const {
    return message(bytes, links.exchange(0, (1 - 1.0 / nodes) * bytes, true));
  }

  // What several ranks of a node need crosses the network once, and is passed on within the node.
  [[nodiscard]] double once_for_each_node(double bytes) const {
    if (nodes == 1) return with_neighbours(bytes);
    const double far = kNeighboursOnOtherNodes * bytes;
    return message(bytes, links.far_direct(far / kReceiversOnNode) + links.direct(far));
  }

  // Two stages within the node, between which its ranks share the bytes that leave it.
  [[nodiscard]] double sum_within_node(double bytes) const {
    return ranks > 1 ? 2 * (kLeastKernel + links.direct(bytes) + cost::packing(bytes)) : 0;
  }
  [[nodiscard]] double sum(double bytes) const {
    return sum_within_node(bytes) + (nodes > 1 ? links.sum(bytes, ranks, nodes) : 0);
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

double solve(double points) { return 4 * kLeastKernel + cost::transform(points); }

MeshCost two_level_cost(const Workload& workload, const MeshSetup& mesh, DomainGrid grid, const Machines& machines) {
  const Vec3i reach = local_reach(mesh, workload.box);
  Vec3d core;
  double block = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double points = mesh.points[axis];
    const double margins = mesh.order + 2 * kCoreMargin * points / workload.box.height(axis);
    core[axis] = std::min(points, points / grid.shape[axis] + margins);
    block *= std::min(points, points / grid.shape[axis] + margins + 2 * reach[axis]);
  }
  // A core goes to each of the other blocks that it lies in.
  const double bytes = 4 * product(core) * (block * grid.size() / mesh.size() - 1);
  const Vec3d waves = coarse_waves(mesh).as<double>();
  const double wave_bytes = 4 * product(waves);
  const double own_atoms = cost::interpolation(workload.atoms / grid.size(), mesh.order);
  const double level_change = cost::level_change(waves.x * core.z * (core.x * core.y + waves.y * (core.y + waves.z)));
  // The waves' kernels share the GPU with the block's. Between nodes they are summed while the charges cross the
  // network, and then cross it in their turn.
  const double wave_share = wave_bytes * (machines.nodes - 1) / machines.ranks;
  const double waves_wait = level_change + (machines.nodes > 1 ? machines.links.far_direct(wave_share)
                                                               : machines.sum_within_node(wave_bytes));
  return {own_atoms + cost::transform(block) + level_change + 2 * cost::packing(bytes + wave_bytes),
          5 * kLeastKernel + own_atoms + machines.once_for_each_node(bytes) + waves_wait + solve(block)};
}

MeshCost mesh_cost(const Workload& workload, DomainGrid grid, PmePlacement pme, const Machines& machines) {
  if (!workload.mesh) return {};
  const MeshSetup& mesh = *workload.mesh;
  const double points = mesh.size();
  const double patch = points * std::min(1.0, grown_share(workload, grid, 2 * kPatchMargin));
  const double slab = points * divide_up(mesh.points.x, grid.size()) / mesh.points.x;
  const double all_atoms = cost::interpolation(workload.atoms, mesh.order);
  const double own_atoms = all_atoms / grid.size();
  switch (pme) {
    case PmePlacement::kRankGetsAtoms:
      return {0, 2 * kLeastKernel + all_atoms + solve(points) + machines.with_all(16 * workload.atoms) +
                     machines.with_all(12 * workload.atoms)};
    case PmePlacement::kRankGetsPatches:
      return {own_atoms, 2 * kLeastKernel + own_atoms + solve(points) + 2 * machines.with_all(4 * patch * grid.size())};
    case PmePlacement::kSlabOnEveryRank:
      return {own_atoms + cost::transform(slab) + cost::packing(4 * patch + 8 * slab),
              6 * kLeastKernel + own_atoms + solve(slab) + 2 * machines.with_neighbours(4 * patch) +
                  2 * machines.with_all(4 * slab)};
    case PmePlacement::kTwoLevels:
      return two_level_cost(workload, mesh, grid, machines);
    case PmePlacement::kWholeOnEveryRank:
      break;
  }
  return {own_atoms + cost::transform(points), 2 * kLeastKernel + own_atoms + solve(points) + machines.sum(4 * points)};
}

}  // namespace

double share_with_halo(const Workload& workload, DomainGrid grid) {
  return grown_share(workload, grid, workload.cutoff + kOuterBuffer);
}

// Ties go to the earlier axes, which leaves the columns along z whole.
DomainGrid grid_with_least_halo(const Workload& workload, int ranks) {
  const auto size = [&](Vec3i shape) { return share_with_halo(workload, {shape}); };
  Vec3i best{ranks, 1, 1};
  for (int x = ranks; x >= 1; --x) {
    for (int y = ranks / x; y >= 1; --y) {
      const Vec3i shape{x, y, ranks / (x * y)};
      if (product(shape) == ranks && size(shape) < 0.98 * size(best)) best = shape;
    }
  }
  return {best};
}

double step_time(const Workload& workload, DomainGrid grid, PmePlacement pme, int nodes, const Links& links) {
  const Machines machines{grid.size() + (has_pme_rank(pme) ? 1 : 0), nodes, links};
  const double home = workload.atoms / grid.size();
  const double halo = workload.atoms * share_with_halo(workload, grid) - home;
  const cost::ListedAtoms listed{home + kHaloAtomsShare * halo, workload.density};
  const double outer = workload.cutoff + kOuterBuffer;
  const double kernels = kLeastKernel + listed.pairs(workload.cutoff + kInnerBuffer) +
                         listed.pruning(outer) / kPruneInterval + cost::bonded(home);
  const double halo_chain =
      grid.size() > 1 ? 2 * machines.with_neighbours(12 * halo) + kLeastKernel + kernels * halo / (home + halo) : 0;
  const MeshCost mesh = mesh_cost(workload, grid, pme, machines);
  const double work = kernels + mesh.beside_pairs;
  const double rest = kLeastKernel + cost::update(home) + listed.search(outer) / kSearchInterval;
  if (machines.ranks == 1) return std::max(work, mesh.chain) + rest;
  return std::max(kCrowding * work, kChainDelay * std::max(halo_chain, mesh.chain)) + rest +
         kSearchTogether / kSearchInterval;
}

}  // namespace tessera
