#pragma once

#include "comm/world.hpp"
#include "engine/jobs/request.hpp"

namespace tessera {

// Each rank reads its own copies, and they must be the same. The plugins' libraries count among the files read. All
// ranks call it.
Inputs read_job_inputs(const World& world, const JobRequest& job, Purpose purpose);

}  // namespace tessera
