#pragma once

#include <array>
#include <optional>
#include <string>

#include "comm/world.hpp"

namespace tessera {

enum class ComputeMode { kShared, kExclusive, kProhibited };

struct Gpu {
  std::string name = "GPU";
  // Schedulers may show every rank its GPU as device 0, so only this tells GPUs apart.
  std::array<char, 16> uuid{};
  int capability = 0;  // 90 for 9.0
  ComputeMode mode = ComputeMode::kShared;
  std::optional<bool> uses_mps;  // empty before CUDA 12.3, which cannot tell
};

// Makes one of the visible GPUs current, spreading a node's ranks evenly over them. Empty if there is none, or if the
// build has no CUDA. Throws, with the remedy, if there is a GPU that does not work.
// All ranks of the job make their first call together, even if they then split. Later calls do not communicate.
std::optional<Gpu> claim_gpu(const World& world);

}  // namespace tessera
