#pragma once

#include "comm/world.hpp"
#include "engine/jobs/request.hpp"

namespace tessera {

// The root reads them, and the others get all but the atoms' positions and velocities. The plugins' libraries count
// among the files read. All ranks call it.
Inputs read_job_inputs(const World& world, const JobRequest& job, Purpose purpose, const std::string& prefix = "");

}  // namespace tessera
