// A model of a step's time, from the costs of its kernels and of the links.
#pragma once

#include <optional>

#include "comm/links.hpp"
#include "decomposition/domain_layout.hpp"

namespace tessera {

struct Workload {
  Box box;
  Vec3d occupied_heights;
  double atoms = 0;
  double density = 0;
  double cutoff = 0;
  std::optional<MeshSetup> mesh;
};

// The share of the system that a domain and its halo cover.
double share_with_halo(const Workload& workload, DomainGrid grid);

DomainGrid grid_with_least_halo(const Workload& workload, int ranks);

// In microseconds.
double step_time(const Workload& workload, DomainGrid grid, PmePlacement pme, int nodes, const Links& links = {});

}  // namespace tessera
