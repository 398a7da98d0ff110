#pragma once

#include "engine/hardware.hpp"
#include "engine/minimisation/minimiser.hpp"

namespace tessera {

struct RunSummary {
  std::int64_t steps = 0;  // by all jobs of the run
  bool finished = false;
  double ns_per_day = 0;
  double began = 0;  // that speed's stretch of time, in seconds since the program started
  double ended = 0;
  std::size_t gpu_bytes = 0;
  std::optional<MinimiserStatus> minimisation{};
  Profile profile{};
  std::vector<std::string> warnings{};
};

// The text of PREFIX.summary.json.
std::string summary_json(const RunSummary& summary, const Plan& plan, const Hardware& hardware, bool with_timing);

}  // namespace tessera
