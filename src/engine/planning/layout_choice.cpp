#include "engine/planning/layout_choice.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace tessera {
namespace {

bool allows(const RankLayout& request, PmePlacement pme) {
  // One rank has two levels only to show what several would compute.
  if (request.ranks == 1)
    return pme == (request.pme_exchange == PmePlacement::kTwoLevels ? PmePlacement::kTwoLevels
                                                                    : PmePlacement::kWholeOnEveryRank);
  const PmePlacement asked = request.pme_exchange.value_or(pme);
  return request.pme_rank.value_or(has_pme_rank(pme)) == has_pme_rank(pme) &&
         (asked == pme || has_pme_rank(asked) != has_pme_rank(pme));
}

bool suits(const Workload& workload, const RankLayout& request, PmePlacement pme) {
  if (!workload.mesh) return pme == PmePlacement::kWholeOnEveryRank;
  if (pme != PmePlacement::kTwoLevels) return allows(request, pme);
  // The other layouts all have the forces of one rank, and within a node they are as fast.
  return allows(request, pme) && workload.mesh->coarse_level && (request.nodes > 1 || request.pme_exchange == pme);
}

}  // namespace

bool may_use_two_levels(const MeshSetup& mesh, const RankLayout& request) {
  // On a smaller mesh every block would be most of it.
  constexpr int kLeastPoints = 64 * 64 * 64;
  return allows(request, PmePlacement::kTwoLevels) &&
         (request.pme_exchange == PmePlacement::kTwoLevels || mesh.size() > kLeastPoints);
}

LayoutChoice choose_layout(const Workload& workload, const RankLayout& request, const Links& links) {
  const bool must_serve = workload.mesh && request.pme_rank == true;
  if (must_serve && request.ranks == 1)
    throw InputError({"--pme-ranks 1"}, "this needs at least two ranks; start more with mpirun -n, or leave it out");

  std::optional<LayoutChoice> best;
  for (const PmePlacement pme :
       {PmePlacement::kWholeOnEveryRank, PmePlacement::kSlabOnEveryRank, PmePlacement::kRankGetsAtoms,
        PmePlacement::kRankGetsPatches, PmePlacement::kTwoLevels}) {
    if (!suits(workload, request, pme)) continue;
    const int particle_ranks = request.ranks - (has_pme_rank(pme) ? 1 : 0);
    if (request.grid && product(request.grid->as<double>()) != particle_ranks) continue;
    const DomainGrid grid = request.grid ? DomainGrid{*request.grid} : grid_with_least_halo(workload, particle_ranks);
    const double time = step_time(workload, grid, pme, request.nodes, links);
    if (!best || time < best->microseconds) best = {grid, pme, time};
  }
  if (best) return *best;
  const Vec3i grid = request.grid.value_or(Vec3i{});
  throw InputError({fmt::format("--grid {}x{}x{}", grid.x, grid.y, grid.z)},
                   fmt::format("the grid must have one domain for each of the {} particle ranks",
                               request.ranks - (must_serve ? 1 : 0)));
}

Forecast forecast(const Workload& workload, const LayoutChoice& choice, const RankLayout& request, const Links& links) {
  const int per_node = divide_up(request.ranks, request.nodes);
  const auto time_on = [&](int ranks) {
    return choose_layout(workload, {ranks, {}, {}, {}, divide_up(ranks, per_node)}, links).microseconds;
  };
  const double chosen = step_time(workload, choice.grid, choice.pme, request.nodes, links);
  Forecast best;
  while (best.enough_gpus < request.ranks && time_on(best.enough_gpus) > 1.05 * chosen) ++best.enough_gpus;
  for (int nodes = 2; nodes <= request.nodes + 1; ++nodes) {
    if (time_on(nodes * per_node) < time_on(best.fastest_nodes * per_node)) best.fastest_nodes = nodes;
  }
  return best;
}

}  // namespace tessera
