#pragma once

#include "comm/world.hpp"

namespace tessera {

// Sets what NCCL takes only from the environment, which it reads on first use. All ranks call it.
void prepare_nccl_environment(const World& world, bool ranks_share_gpus);

}  // namespace tessera
