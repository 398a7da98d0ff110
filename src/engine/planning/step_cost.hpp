// A model of a step's time on GPUs like the H100, joined by NVLink within a node and by InfiniBand between nodes.
#pragma once

#include <optional>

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

// In microseconds.
double step_time(const Workload& workload, DomainGrid grid, PmePlacement pme, int nodes);

}  // namespace tessera
