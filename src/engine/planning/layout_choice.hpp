// Chooses the domain grid and the place of PME by a model of a step's time. No clock is involved, so a job always gets
// the same layout.
#pragma once

#include <optional>

#include "engine/planning/step_cost.hpp"

namespace tessera {

// What the user has asked for; the rest is chosen.
struct RankLayout {
  int ranks = 1;
  std::optional<bool> pme_rank = false;
  std::optional<Vec3i> grid = std::nullopt;
  std::optional<PmePlacement> pme_exchange = std::nullopt;  // it leaves open whether there is a PME rank
  int nodes = 1;
};

struct LayoutChoice {
  DomainGrid grid;
  PmePlacement pme = PmePlacement::kWholeOnEveryRank;
  double microseconds = 0;  // a step, as predicted
};

// If not, the mesh needs no coarse level.
bool may_use_two_levels(const MeshSetup& mesh, const RankLayout& request);

// Throws InputError if what was asked for does not fit the ranks.
LayoutChoice choose_layout(const Workload& workload, const RankLayout& request, const Links& links = {});

struct Forecast {
  int enough_gpus = 1;    // the fewest that are about as fast as the choice
  int fastest_nodes = 1;  // of up to one more than asked for
};

Forecast forecast(const Workload& workload, const LayoutChoice& choice, const RankLayout& request, const Links& links);

}  // namespace tessera
