#pragma once

#include "comm/watchdog.hpp"
#include "engine/jobs/request.hpp"

namespace tessera {

struct SinglePoint {
  Measurement measurement;
  std::optional<std::string> gradient_check;
};

// Energies, virial and forces at the coordinates as given.
SinglePoint compute_single_point(const World& world, Watchdog& watchdog, const JobRequest& job,
                                 const EnergyRequest& request);

}  // namespace tessera
