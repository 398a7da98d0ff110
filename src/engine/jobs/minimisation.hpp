#pragma once

#include "engine/jobs/resume_point.hpp"
#include "engine/jobs/run_context.hpp"
#include "engine/output/run_summary.hpp"

namespace tessera {

// Minimises until converged, stalled, out of steps or told to stop, and leaves a checkpoint.
RunSummary run_minimisation(const RunContext& run, Landscape& landscape, Minimiser& minimiser, ResumePoint start);

}  // namespace tessera
