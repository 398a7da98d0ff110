#pragma once

#include "benchmarks/replay/recording.hpp"

namespace tessera {

World recording_world(const World& real, Recording& recording);

// It throws if the rank says anything else than in the recorded run, such as other atoms at the end.
World replayed_world(const World& real, Playing& playing);

}  // namespace tessera
