// Chooses the domain grid and the place of PME by a model of a step's time. No clock is involved, so a job always gets
// the same layout.
#pragma once

#include <optional>

#include "decomposition/domain_layout.hpp"

namespace tessera {

// What the user has asked for; the rest is chosen.
struct RankLayout {
  int ranks = 1;
  std::optional<bool> pme_rank = false;
  std::optional<Vec3i> grid;
  std::optional<PmePlacement> pme_exchange = std::nullopt;  // it leaves open whether there is a PME rank
  int nodes = 1;
};

struct Workload {
  Box box;
  Vec3d occupied_heights;
  double atoms = 0;
  double density = 0;
  double cutoff = 0;
  std::optional<MeshSetup> mesh;
};

struct LayoutChoice {
  DomainGrid grid;
  PmePlacement pme = PmePlacement::kWholeOnEveryRank;
  double microseconds = 0;  // a step, as predicted for GPUs like the H100 on one node
};

// Throws InputError if what was asked for does not fit the ranks.
LayoutChoice choose_layout(const Workload& workload, const RankLayout& request);

// The least number of GPUs that is predicted to be about as fast as this choice on `ranks`.
int enough_gpus(const Workload& workload, const LayoutChoice& choice, int ranks);

}  // namespace tessera
