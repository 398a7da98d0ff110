#pragma once

#include "comm/watchdog.hpp"
#include "engine/forces/free_energy/results.hpp"
#include "engine/forces/pull/pull_tables.hpp"
#include "engine/jobs/request.hpp"

namespace tessera {

struct SinglePoint {
  Measurement measurement;
  std::optional<std::string> gradient_check;
  std::optional<FreeEnergyResults> free_energy;
  PullResults pull{};
};

// Energies, virial and forces at the coordinates as given.
SinglePoint compute_single_point(const World& world, Watchdog& watchdog, const JobRequest& job,
                                 const EnergyRequest& request);

}  // namespace tessera
