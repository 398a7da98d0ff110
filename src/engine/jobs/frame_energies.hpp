#pragma once

#include "comm/watchdog.hpp"
#include "engine/jobs/request.hpp"

namespace tessera {

// Writes a row of energies for each frame of a trajectory.
void compute_frame_energies(const World& world, Watchdog& watchdog, const JobRequest& job,
                            const FramesRequest& request);

}  // namespace tessera
