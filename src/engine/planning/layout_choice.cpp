#include "engine/planning/layout_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace tessera {
namespace {

// In microseconds. The kernels' figures are rounded from benchmarks/kernels, the links' are typical of NCCL on NVLink.
constexpr double kPairsPerAtom = 7.5e-4;  // with pruning and searching, at water's density and a cut-off of 0.9 nm
constexpr double kBondedPerAtom = 1e-4;
constexpr double kUpdatePerAtom = 7e-5;
constexpr double kInterpolationPerAtom = 1.6e-4;
constexpr double kTransformPerPoint = 4e-5;
constexpr double kPackingPerByte = 1e-6;
constexpr double kLeastKernel = 4;
constexpr double kLatency = 10;
constexpr double kLinkPerByte = 3.3e-6;

// What lists and patches typically reach past the cut-off and past a domain, in nm.
constexpr double kListBuffer = 0.45;
constexpr double kPatchMargin = 1.3;

double message(double bytes) { return kLatency + (kLinkPerByte + kPackingPerByte) * bytes; }

// The share of the system that a domain covers once it has grown by `growth` along each divided axis.
double grown_share(const Workload& workload, DomainGrid grid, double growth) {
  double share = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.shape[axis] > 1) share *= 1.0 / grid.shape[axis] + growth / workload.occupied_heights[axis];
  }
  return share;
}

double step_time(const Workload& workload, DomainGrid grid, PmePlacement pme) {
  const double home = workload.atoms / grid.size();
  const double halo = workload.atoms * grown_share(workload, grid, workload.cutoff + kListBuffer) - home;
  const double pairs_per_atom = kPairsPerAtom * workload.density / 100 * std::pow((workload.cutoff + 0.25) / 1.15, 3);
  // Halo clusters have short lists, which cost more a pair.
  const double kernels = kLeastKernel + (pairs_per_atom + kBondedPerAtom) * home + 0.15 * pairs_per_atom * halo;
  const double halo_chain =
      grid.size() > 1 ? 2 * message(12 * halo) + kLeastKernel + kernels * halo / (home + halo) : 0;
  const double update = kLeastKernel + kUpdatePerAtom * home;
  if (!workload.mesh) return std::max(kernels, halo_chain) + update;

  const double points = workload.mesh->size();
  const double transform = 3 * kLeastKernel + kTransformPerPoint * points;
  const auto interpolation = [](double atoms) { return 2 * kLeastKernel + kInterpolationPerAtom * atoms; };
  double beside_pairs = 0;
  double mesh_chain = transform;
  const double patch = points * std::min(1.0, grown_share(workload, grid, 2 * kPatchMargin));
  if (pme == PmePlacement::kRankGetsAtoms) {
    mesh_chain += message(16 * workload.atoms) + interpolation(workload.atoms) + message(12 * workload.atoms);
  } else if (pme == PmePlacement::kRankGetsPatches) {
    beside_pairs = kInterpolationPerAtom * home;
    mesh_chain += interpolation(home) + 2 * message(4 * patch * grid.size());
  } else if (pme == PmePlacement::kSlabOnEveryRank) {
    const double slab = points * divide_up(workload.mesh->points.x, grid.size()) / workload.mesh->points.x;
    beside_pairs = kInterpolationPerAtom * home + kTransformPerPoint * slab + kPackingPerByte * 8 * (patch + slab);
    mesh_chain = interpolation(home) + 6 * kLeastKernel + kTransformPerPoint * slab + 2 * message(4 * patch) +
                 2 * message(4 * slab);
  } else {
    beside_pairs = kInterpolationPerAtom * home + kTransformPerPoint * points;
    mesh_chain += interpolation(home) + (grid.size() > 1 ? 2 * message(4 * points) : 0);
  }
  return std::max({kernels + beside_pairs, halo_chain, mesh_chain}) + update;
}

// Ties go to the earlier axes, which leaves the columns along z whole.
DomainGrid grid_with_least_halo(const Workload& workload, int ranks) {
  const auto size = [&](Vec3i shape) { return grown_share(workload, {shape}, workload.cutoff + kListBuffer); };
  Vec3i best{ranks, 1, 1};
  for (int x = ranks; x >= 1; --x) {
    for (int y = ranks / x; y >= 1; --y) {
      const Vec3i shape{x, y, ranks / (x * y)};
      if (product(shape) == ranks && size(shape) < 0.98 * size(best)) best = shape;
    }
  }
  return {best};
}

bool allows(const RankLayout& request, const Workload& workload, PmePlacement pme) {
  if (!workload.mesh || request.ranks == 1) return pme == PmePlacement::kWholeOnEveryRank;
  const PmePlacement asked = request.pme_exchange.value_or(pme);
  return request.pme_rank.value_or(has_pme_rank(pme)) == has_pme_rank(pme) &&
         (asked == pme || has_pme_rank(asked) != has_pme_rank(pme));
}

}  // namespace

LayoutChoice choose_layout(const Workload& workload, const RankLayout& request) {
  const bool must_serve = workload.mesh && request.pme_rank == true;
  if (must_serve && request.ranks == 1)
    throw InputError({"--pme-ranks 1"}, "this needs at least two ranks; start more with mpirun -n, or leave it out");

  std::optional<LayoutChoice> best;
  for (const PmePlacement pme : {PmePlacement::kWholeOnEveryRank, PmePlacement::kSlabOnEveryRank,
                                 PmePlacement::kRankGetsAtoms, PmePlacement::kRankGetsPatches}) {
    if (!allows(request, workload, pme)) continue;
    const int particle_ranks = request.ranks - (has_pme_rank(pme) ? 1 : 0);
    if (request.grid && product(request.grid->as<double>()) != particle_ranks) continue;
    const DomainGrid grid = request.grid ? DomainGrid{*request.grid} : grid_with_least_halo(workload, particle_ranks);
    const double time = step_time(workload, grid, pme);
    if (!best || time < best->microseconds) best = {grid, pme, time};
  }
  if (best) return *best;
  const Vec3i grid = request.grid.value_or(Vec3i{});
  throw InputError({fmt::format("--grid {}x{}x{}", grid.x, grid.y, grid.z)},
                   fmt::format("the grid must have one domain for each of the {} particle ranks",
                               request.ranks - (must_serve ? 1 : 0)));
}

int enough_gpus(const Workload& workload, const LayoutChoice& choice, int ranks) {
  int gpus = 1;
  while (gpus < ranks && choose_layout(workload, {gpus, {}, {}}).microseconds > 1.05 * choice.microseconds) ++gpus;
  return gpus;
}

}  // namespace tessera
