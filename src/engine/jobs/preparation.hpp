#pragma once

#include "comm/watchdog.hpp"
#include "engine/jobs/resume_point.hpp"
#include "engine/output/output_prefix.hpp"

namespace tessera {

// What a run settles before it opens a device or changes a file.
struct Preparation {
  Inputs inputs;
  Plan plan;
  ResumePoint start;
  bool is_complete = false;  // an earlier job has done all that is asked

  // On the root.
  std::unique_ptr<OutputPrefix> prefix;
  Checkpoint checkpoint;  // without its snapshot
};

// All ranks call these. The first reads the inputs and any checkpoint, and the second adds the rest.
Preparation find_run(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request);
void plan_run(const World& world, Watchdog& watchdog, const JobRequest& job, const RunRequest& request,
              Preparation& run);

}  // namespace tessera
